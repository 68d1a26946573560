/** Each way that a request can end: what the hook answers, and what the history says. */

import assert from "node:assert/strict";

import { answer, button, dialogGone, dialogId, dialogIds, findAwakeDialog } from "../support/dialog.ts";
import { findDialog, focusDialog, texts } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { until } from "../support/process.ts";
import { assertApproved, assertRefused, REASON, SAYSO } from "../support/user.ts";

withApp("Approve lets the call run", async (user) => {
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Approve", "rm notes.txt");
  await assertApproved(hook);
  const log = (await user.log()).map(({ agent, command, outcome }) => ({ agent, command, outcome }));
  assert.deepEqual(log, [{ agent: "claude", command: "rm notes.txt", outcome: "approved" }]);
});

withApp("Deny refuses the call, and says that the human said no", async (user) => {
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Deny");
  await assertRefused(hook, REASON.denied);
  assert.deepEqual(await user.outcomes(), ["denied"]);
});

const DISMISSALS = {
  Escape: () => focusDialog(desktop).then(() => desktop.xdotool("key", "Escape")),
  "the close button": () => answer(desktop, "Close"),
  "the window manager's close": async () => desktop.run("wmctrl", "-ic", await dialogId(desktop)),
};
for (const [way, dismiss] of Object.entries(DISMISSALS)) {
  withApp(`${way} refuses the call, and says that the dialog was closed`, async (user) => {
    const hook = user.hookDeleting("notes.txt");
    await dismiss();
    await assertRefused(hook, REASON.dismissed);
    await dialogGone(desktop);
    assert.deepEqual(await user.outcomes(), ["denied"]);
  });
}

withApp("silence refuses the call, says that nobody answered, and closes the dialog", async (user) => {
  const hook = user.hookDeleting("notes.txt", "--limit", "16");
  await dialogId(desktop);
  await assertRefused(hook, REASON.timedOut);
  await dialogGone(desktop);
  assert.deepEqual(await user.outcomes(), ["timed-out"]);
});

withApp("the keyboard alone can approve, even past a long command", async (user) => {
  user.write("notes.txt");
  const hook = user.hook(`${"echo one more line\n".repeat(200)}rm notes.txt`);
  await focusDialog(desktop);
  await until("Tab to reach Approve", async () => {
    await desktop.xdotool("key", "Tab");
    return button(await findDialog(desktop), "Approve").focused;
  });
  await desktop.xdotool("key", "space");
  await assertApproved(hook);
});

withApp("the dialog closes when its hook is killed", async (user) => {
  const hook = user.hookDeleting("notes.txt");
  await dialogId(desktop);
  hook.signal("SIGKILL");
  await dialogGone(desktop);
  await user.outcomesBecome("cancelled");
});

withApp("three requests at once are shown one by one, and each gets its own answer", async (user) => {
  const answers = { "a.txt": "Approve", "b.txt": "Deny", "c.txt": "Approve" } as const;
  const hooks = Object.entries(answers).map(([file, choice]) => ({ file, choice, hook: user.hookDeleting(file) }));

  for (const position of [1, 2, 3]) {
    const dialog = await findAwakeDialog(desktop, `${position} of 3`);
    assert.equal((await dialogIds(desktop)).length, 1);
    assert.equal(hooks.filter(({ hook }) => hook.running).length, 4 - position);
    const shown = hooks.find(({ file }) => texts(dialog).includes(`rm ${file}`));
    assert.ok(shown);
    await desktop.click(button(dialog, shown.choice).box);
    await (shown.choice === "Approve" ? assertApproved(shown.hook) : assertRefused(shown.hook, REASON.denied));
  }
  const log = (await user.log()).map(({ command, outcome }) => `${command}: ${outcome}`);
  assert.deepEqual(log.toSorted(), ["rm a.txt: approved", "rm b.txt: denied", "rm c.txt: approved"]);
});

withApp("a forbidden call is refused and recorded with no dialog", async (user) => {
  await assertRefused(user.hook(`rm -rf ${user.home}`), REASON.forbidden);
  assert.deepEqual(await dialogIds(desktop), []);
  assert.deepEqual(await user.outcomes(), ["forbidden"]);
});

withApp("the demo takes the real path, and is marked as a demo", async (user) => {
  const demo = user.launch(SAYSO, ["demo"]);
  await answer(desktop, "Approve", "This is a demo. Nothing runs");
  assert.equal((await demo.exit).code, 0);
  assert.deepEqual(await user.outcomes(), ["approved"]);
});
