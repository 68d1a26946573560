/** What the dialog shows, however large or hostile the request. */

import assert from "node:assert/strict";

import { type Box, SCREEN, type Window } from "../support/desktop.ts";
import { button, dialogGone, findAwakeDialog, findDialog, focusDialog, texts } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { examples } from "../support/requests.ts";

function valueOf(dialog: Window, label: string): string {
  const all = texts(dialog);
  assert.ok(all.includes(label), `the dialog has no label ${label}`);
  return all[all.indexOf(label) + 1] ?? "";
}

function showsLastAction(dialog: Window): boolean | undefined {
  return dialog.widgets.find((widget) => widget.text === "Sent mail cannot be recalled.")?.showing;
}

function secondsLeft(dialog: Window): number {
  return Number(
    texts(dialog)
      .join("\n")
      .match(/^Denied automatically in (\d+) s$/m)?.[1],
  );
}

withApp("a screen reader finds who asks, the target, the object, the command and the loss", async (user) => {
  user.hookDeleting("資料/決算.csv");
  const dialog = await findAwakeDialog(desktop);
  assert.match(dialog.name, /^Claude Code wants to delete/);
  assert.match(dialog.description, /^From Claude Code in ~\/code\/shop, branch main\nTarget: /);
  assert.match(valueOf(dialog, "Target"), /code\/shop/);
  assert.match(valueOf(dialog, "Object"), /資料\/決算\.csv/);
  assert.equal(valueOf(dialog, "Command"), "rm 資料/決算.csv");
  assert.match(valueOf(dialog, "Loses"), /git/);
});

withApp("the countdown runs", async (user) => {
  user.hookDeleting("notes.txt");
  const before = secondsLeft(await findDialog(desktop, secondsLeft));
  assert.ok(before <= 60);
  await findDialog(desktop, (dialog) => secondsLeft(dialog) < before);
});

withApp("markup stays text, and control and direction characters show as escapes", async (user) => {
  await user.ask(examples(user.project).hostile);
  const shown = String.raw`rm 'a\u{202e}txt.exe' '<b>bold</b> &amp; %s _x' \u{0} \u{1b}[2J`;
  assert.equal(valueOf(await findAwakeDialog(desktop), "Command"), shown);
});

for (const [example, size] of Object.entries({
  long: "200 lines",
  enormous: "a 1 MiB word",
  hundreds: "500 actions",
})) {
  withApp(`a command of ${size} is all there, in a dialog that fits the screen and answers`, async (user) => {
    const request = examples(user.project)[example];
    await user.ask(request);
    const dialog = await findAwakeDialog(desktop);
    const { x, y, width, height } = dialog.box;
    assert.ok(x >= 0 && y >= 0 && x + width <= SCREEN.width && y + height <= SCREEN.height);
    assert.ok(texts(dialog).some((text) => text.replaceAll("\n", "") === request.command.replaceAll("\n", "")));
    await desktop.click(button(dialog, "Deny").box);
    await dialogGone(desktop);
    await user.outcomesBecome("denied");
  });
}

const SCROLLS = {
  wheel: (details: Box) => desktop.pointAt(details, "click", "--repeat", "20", "--delay", "10", "5"),
  keyboard: () => focusDialog(desktop).then(() => desktop.xdotool("key", "Next", "Next", "Next")),
};
for (const [means, scroll] of Object.entries(SCROLLS)) {
  withApp(`the last of several actions can be scrolled into view by ${means}`, async (user) => {
    await user.ask(examples(user.project).several);
    const dialog = await findAwakeDialog(desktop);
    assert.equal(showsLastAction(dialog), false);
    await scroll(dialog.widgets.find((widget) => widget.name === "Details")!.box);
    await findDialog(desktop, showsLastAction);
  });
}
