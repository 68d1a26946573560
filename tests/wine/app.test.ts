/** The Windows programs, from the hook to the click and the history. */

import assert from "node:assert/strict";
import { after, afterEach, describe, test } from "node:test";

import type { Box } from "../support/desktop.ts";
import { ALLOW_THESE } from "../support/dialog.ts";
import { type Process, until } from "../support/process.ts";
import { Screen } from "../support/screen.ts";
import { assertApproved, assertPasses, assertRefused, REASON } from "../support/user.ts";
import { button, cards, NO_EXTRAS, SAYSO_APP, type Widget, type Window, Windows } from "./windows.ts";

const windows = await Windows.start();
const { desktop } = windows;
after(() => windows.stop());

/** Whatever came before approved nothing if a later Deny is what the hook hears. */
async function assertStillWaiting(hook: Process, words: string): Promise<void> {
  await windows.answer("Deny", words);
  await assertRefused(hook, REASON.denied);
}

/** Gives the dialog the keyboard, by a click on its title bar. */
async function focus(words: string): Promise<Window> {
  await desktop.click({ ...(await windows.awakeDialog(words)).box, height: 24 });
  return windows.dialog(words, (dialog) => dialog.focused);
}

function showsEnd({ lines, linesAbove, box }: Widget): boolean {
  const leastLineHeight = 10;
  return (lines - linesAbove) * leastLineHeight <= box.height;
}

/** How far from the left of `box` its text reaches, on a white ground. */
async function inkWidth(box: Box): Promise<number> {
  const screen = await Screen.of(desktop);
  const pixels = await screen.pixels(box).finally(() => screen.close());
  return pixels.reduce(
    (width, value, at) => (at % 4 === 1 && value < 200 ? Math.max(width, (at >> 2) % box.width) : width),
    0,
  );
}

test("the app prints its version, and refuses a flag that it does not know", async () => {
  assert.match(await windows.run(SAYSO_APP, "--version"), /^sayso-app \d/);
  const { code, stderr } = await windows.launch(SAYSO_APP, ["--shown"]).exit;
  assert.equal(code, 2, stderr);
  assert.match(stderr, /--shown/);
});

test("with no terminal, the app's last words are shown in a box", async () => {
  windows.launch("start", ["/unix", SAYSO_APP, "--shown"]);
  await windows.answer("OK", "--shown");
});

test("an ordinary call is silent", async () => {
  await assertPasses(windows.hook("git status && ls"));
});

test("a call is refused at once if its dialog cannot be drawn", async (context) => {
  const app = windows.launch(SAYSO_APP, ["--hidden"], undefined, { WINEDLLOVERRIDES: `msftedit,${NO_EXTRAS}` });
  context.after(() => app.stop());
  await windows.iconShows("idle");
  await assertRefused(windows.hookDeleting("unseen.txt"), REASON.unavailable);
  assert.equal(await windows.outcome("unseen.txt"), "unavailable");
  await until("the app to say why", () => app.stderr.includes("cannot show the dialog"));
});

test("the hook starts the app", async () => {
  // Under Wine the app keeps the standard error of whatever started it, so that hook's exit is never seen.
  const hook = windows.hookDeleting("first.txt");
  await windows.answer("Deny", "first.txt");
  await until("the refusal", () => !hook.running && REASON.denied.test(hook.stderr));
  assert.equal(await windows.outcome("first.txt"), "denied");
});

describe("while the app runs", () => {
  afterEach(async () => {
    await windows.endHooks();
    await windows.dialogGone();
  });

  test("Approve lets the call run, and Deny refuses the next in the queue", async () => {
    const first = windows.hookDeleting("approved.txt");
    await windows.dialog("approved.txt");
    const second = windows.hookDeleting("denied.txt");
    await windows.dialog("1 of 2");
    await windows.iconShows("waiting");
    await windows.answer("Approve", "approved.txt");
    await assertApproved(first);
    await windows.answer("Deny", "denied.txt");
    await assertRefused(second, REASON.denied);
    assert.deepEqual(
      [await windows.outcome("approved.txt"), await windows.outcome("denied.txt")],
      ["approved", "denied"],
    );
  });

  test("a call that nobody answers is refused", async () => {
    await assertRefused(windows.hookDeleting("late.txt", { limit: 16 }), REASON.timedOut);
    assert.equal(await windows.outcome("late.txt"), "timed-out");
  });

  test("the dialog closes when its hook is killed", async () => {
    const hook = windows.hookDeleting("killed.txt");
    await windows.dialog("killed.txt");
    hook.signal("SIGKILL");
    assert.equal((await hook.exit).code, null);
    await windows.dialogGone();
    assert.equal(await windows.outcome("killed.txt"), "cancelled");
  });

  test("the dialog stays on top, and typing goes on in the other window", async () => {
    await desktop.click({ x: 100, y: 100, width: 0, height: 0 });
    await windows.find("Notepad", (editor) => editor.focused);
    const hook = windows.hookDeleting("typing.txt");
    await windows.awakeDialog("typing.txt");
    await desktop.xdotool("key", "a", "space", "Return", "Tab", "y");
    await windows.find("Notepad", ({ focused, widgets }) => focused && widgets[0]?.text === "a \r\n\ty");
    // An editor with unsaved text would hold up signing out.
    await desktop.xdotool("key", "--repeat", 6, "BackSpace");
    await windows.find("Notepad", ({ widgets }) => widgets[0]?.text === "");
    assert.equal((await windows.dialog("typing.txt")).onTop, true);
    await assertStillWaiting(hook, "typing.txt");
  });

  test("in the dialog no key is a shortcut for Approve, and Escape refuses", async () => {
    const hook = windows.hookDeleting("keys.txt");
    await focus("keys.txt");
    await desktop.xdotool("key", "Return", "KP_Enter", "space", "a", "y", "alt+a", "alt+y", "ctrl+Return", "Escape");
    await assertRefused(hook, REASON.dismissed);
  });

  test("Tab reaches Approve, and Space presses it", async () => {
    const hook = windows.hookDeleting("keyboard.txt");
    const buttons = (await focus("keyboard.txt")).widgets.filter(({ role }) => role === "Button");
    await desktop.xdotool("key", "--repeat", buttons.length, "Tab");
    await windows.dialog("keyboard.txt", (dialog) => button(dialog, "Approve").focused);
    await desktop.xdotool("key", "space");
    await assertApproved(hook);
  });

  test("closing the dialog refuses", async () => {
    const hook = windows.hookDeleting("closed.txt");
    const { box } = await windows.awakeDialog("closed.txt");
    await desktop.click({ x: box.x + box.width - 24, y: box.y, width: 24, height: 24 });
    await assertRefused(hook, REASON.dismissed);
  });

  test("an instant click approves nothing, and nor does a press that is held until Approve wakes", async () => {
    windows.hookDeleting("instant.txt");
    await desktop.pointAt(button(await windows.dialog("instant.txt"), "Approve").box);
    // On a machine too busy to click in time, the attempt proves nothing, and is made again.
    const hook = await until("a click that lands on the sleeping button", async () => {
      await desktop.xdotool("mouseup", 1);
      await windows.endHooks();
      await windows.dialogGone();
      const attempt = windows.hookDeleting("instant.txt");
      await windows.dialog("instant.txt");
      await desktop.xdotool("click", "--delay", 0, 1, "mousedown", 1);
      const dialog = (await windows.windows()).find(({ focused, text }) => focused && text === "Sayso");
      const awake = dialog?.widgets.filter((widget) => widget.role === "Button" && widget.awake);
      return awake?.map(({ text }) => text).join() === "Deny" && attempt;
    });
    await windows.awakeDialog("instant.txt");
    await desktop.xdotool("mouseup", 1);
    await assertStillWaiting(hook, "instant.txt");
  });

  test("a command shows as typed", async () => {
    const command = String.raw`rm 資料😀.txt && echo '{\rtf1\v x}' '<a href="y">z</a>' &a "--" ...`;
    windows.write("shop/資料😀.txt");
    windows.hook(command);
    await windows.dialog(`Command\t${command}`);
  });

  test("an ampersand is drawn, in a label and in a card", async () => {
    const widths: number[][] = [];
    for (const name of ["ab", "a&b", "a&&b"]) {
      windows.write(`${name}/notes.txt`);
      const hook = windows.hook(`rm notes.txt # ${name.repeat(3)}`, { folder: name });
      const dialog = await windows.awakeDialog(`# ${name}`);
      const origin = dialog.widgets.find(({ text }) => text.startsWith("From "));
      assert.ok(origin, "the dialog does not say where the call is from");
      const firstRow = { ...cards(dialog)[0]!.box, height: origin.box.height };
      widths.push([await inkWidth(origin.box), await inkWidth(firstRow)]);
      await hook.stop();
    }
    for (const part of [0, 1]) {
      const [none = 0, one = 0, two = 0] = widths.map((pair) => pair[part]);
      assert.ok(one > none && Math.abs(two - one - (one - none)) <= 1, JSON.stringify(widths));
    }
  });

  test("200 actions and a 3,000-character word scroll in a window that fits the screen", async () => {
    const files = Array.from({ length: 200 }, (_, index) => `${index + 1}.csv`);
    files.forEach((file) => windows.write(`shop/${file}`));
    const lines = [...files.map((file) => `rm ${file}`), `echo ${"word".repeat(750)}END`];
    const hook = windows.hook(lines.join("\n"));
    const dialog = await windows.awakeDialog("All 200 actions");
    const { box } = await windows.find("Shell_TrayWnd");
    const { x, y, height } = dialog.box;
    assert.ok(x >= 0 && y >= 0 && y + height <= box.y, JSON.stringify(dialog.box));

    const [, actions, whole] = cards(dialog);
    assert.match(actions?.text ?? "", /^200\. [^]*rm 200\.csv$/m);
    assert.equal(whole?.text.replaceAll("\r\n", ""), lines.join(""));
    for (const [index, card] of cards(dialog).entries()) {
      assert.deepEqual([card.linesAbove, showsEnd(card)], [0, false]);
      await desktop.click(card.box);
      await windows.dialog("200", (clicked) => cards(clicked)[index]?.focused);
      await desktop.xdotool("key", "ctrl+End");
      await windows.dialog("200", (scrolled) =>
        cards(scrolled)
          .slice(0, index + 1)
          .every(showsEnd),
      );
    }
    await assertStillWaiting(hook, "200");
  });

  test("the middle button approves, and makes a grant", async () => {
    const hook = windows.hookDeleting("granted.txt");
    await windows.answer(ALLOW_THESE, "granted.txt");
    await assertApproved(hook);
    await windows.iconShows("granted");
  });

  test("a second app hands over to the first, which says that WebView2 is missing and carries on", async () => {
    assert.equal((await windows.launch(SAYSO_APP, []).exit).code, 0);
    await windows.dialog("WebView2");
    const hook = windows.hookDeleting("meanwhile.txt");
    await assertStillWaiting(hook, "meanwhile.txt");
    await windows.answer("OK", "WebView2");
  });
});

test("signing out records what waits", async () => {
  const hook = windows.hookDeleting("logoff.txt");
  await windows.dialog("logoff.txt");
  windows.launch("wineboot", ["--end-session"]);
  await assertRefused(hook, REASON.interrupted);
  assert.equal(await windows.outcome("logoff.txt"), "interrupted");
});
