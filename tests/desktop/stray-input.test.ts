/** Input that was meant for something else approves nothing. */

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import {
  ALLOW_THESE,
  answer,
  type Button,
  button,
  dialogGone,
  dialogId,
  findAwakeDialog,
  findDialog,
  focusDialog,
} from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { type Process, until } from "../support/process.ts";
import { assertRefused, REASON, type User } from "../support/user.ts";

const WAKE_MS = 1000;

/** Whatever came before approved nothing if a later Deny is what the hook hears. */
async function assertStillWaiting(hook: Process): Promise<void> {
  await Promise.race([answer(desktop, "Deny"), hook.exit]);
  await assertRefused(hook, REASON.denied);
}

/**
 * Raises a dialog with an approving button under the pointer, and does `act` before it wakes. On a machine too busy for that,
 * the attempt proves nothing, and is made again.
 */
async function beforeWaking(
  user: User,
  act: () => Promise<unknown>,
  undo = async () => {},
  name: Button = "Approve",
  raise = () => user.hookDeleting("notes.txt"),
): Promise<Process> {
  const rehearsal = raise();
  await desktop.pointAt(button(await findAwakeDialog(desktop), name).box);
  await rehearsal.stop();
  return until("an attempt that is quick enough", async () => {
    await dialogGone(desktop);
    const start = performance.now();
    const hook = raise();
    await dialogId(desktop);
    await act();
    if (performance.now() - start < WAKE_MS) return hook;
    await hook.stop();
    await undo();
    // A late click may have made a grant, which would cover the next attempt.
    user.session = randomUUID();
    return false;
  });
}

async function click(): Promise<void> {
  await desktop.xdotool("click", "--delay", 0, 1);
}

async function release(): Promise<void> {
  await desktop.xdotool("mouseup", 1);
}

async function activate(id: string): Promise<void> {
  await desktop.xdotool("windowactivate", "--sync", id);
}

/** A click gives the dialog the focus, which shows that it did not miss. */
async function clickLanded(): Promise<void> {
  const id = await dialogId(desktop);
  await until("the click to land", async () => (await desktop.xdotool("getactivewindow")) === id);
}

for (const size of ["large", "full-screen"]) {
  withApp(`the dialog stays over a ${size} window, and typing goes on there`, async (user) => {
    const other = user.launch("xev", ["-name", "editor", "-geometry", "1200x700", "-event", "keyboard"]);
    const id = await desktop.xdotool("search", "--sync", "--onlyvisible", "--name", "^editor$");
    await activate(id);
    if (size === "full-screen") {
      await desktop.run("wmctrl", "-ir", id, "-b", "add,fullscreen");
      await until("the editor to fill the screen", async () =>
        (await desktop.run("xprop", "-id", id)).includes("STATE_FULLSCREEN"),
      );
    }

    const hook = user.hookDeleting("notes.txt");
    await findAwakeDialog(desktop);
    const keys = ["y", "space", "Return", "Tab", "Tab", "Return", "Right", "space", "Escape", "z"];
    await desktop.xdotool("key", ...keys);
    const typed = (): string[] => [...other.stdout.matchAll(/KeyPress[^]*?keysym \w+, (\w+)/g)].map(([, key]) => key!);
    await until("the last key", () => typed().includes("z"));
    assert.deepEqual(typed(), keys);

    // The editor covers the dialog's place, so Deny can only be clicked if raising it leaves the dialog on top.
    await desktop.xdotool("windowraise", id);
    const next = user.hookDeleting("next.txt");
    await findAwakeDialog(desktop, "1 of 2");
    await assertStillWaiting(hook);

    // That click gave the focus to the first dialog, which was gone as the second opened.
    await findAwakeDialog(desktop, "next.txt");
    await assertStillWaiting(next);
  });
}

withApp("an instant click approves nothing", async (user) => {
  const hook = await beforeWaking(user, click);
  await clickLanded();
  await assertStillWaiting(hook);
});

withApp("an instant click on the middle button, or on a grant's Approve, grants nothing", async (user) => {
  const hook = await beforeWaking(user, click, undefined, ALLOW_THESE);
  await clickLanded();
  await assertStillWaiting(hook);
  await dialogGone(desktop);

  const prompt = await beforeWaking(user, click, undefined, "Approve", () => user.prompt("sayso allow delete"));
  await clickLanded();
  await Promise.race([answer(desktop, "Deny"), prompt.exit]);
  assert.match((await prompt.exit).stdout, /nothing was granted/);
});

withApp("a press that began before Approve woke does not count", async (user) => {
  const hook = await beforeWaking(user, () => desktop.xdotool("mousedown", 1), release);
  await findAwakeDialog(desktop);
  await release();
  await clickLanded();
  await assertStillWaiting(hook);
});

withApp("an early click that a stalled app reads late approves nothing", async (user, app) => {
  const hook = await beforeWaking(
    user,
    async () => {
      await sleep(WAKE_MS / 4);
      app.signal("SIGSTOP");
      await click();
    },
    async () => app.signal("SIGCONT"),
  );
  await sleep(2 * WAKE_MS);
  app.signal("SIGCONT");
  await clickLanded();
  await assertStillWaiting(hook);
});

withApp("there is no default button for Enter or Space to press", async (user) => {
  const hook = user.hookDeleting("notes.txt");
  await focusDialog(desktop);
  await desktop.xdotool("key", "Return", "space", "KP_Enter", "y", "alt+a");
  // A key presses a button only after a short animation.
  await sleep(WAKE_MS);
  assert.ok(hook.running);
  await assertStillWaiting(hook);
});

withApp("a dialog that was handed the keyboard ignores keys, also after a shortcut of the desktop's", async (user) => {
  user.launch("xev", ["-name", "editor", "-geometry", "100x100+0+0"]);
  const editor = await desktop.xdotool("search", "--sync", "--onlyvisible", "--name", "^editor$");
  const hook = await beforeWaking(user, async () => activate(await dialogId(desktop)));
  await findAwakeDialog(desktop);
  // The window manager grabs the keyboard for the first, which goes to the workspace that is in sight already.
  await desktop.xdotool("key", "super+F1", "shift+Tab", "Return");
  await Promise.race([findAwakeDialog(desktop, "For keys, click here"), assertRefused(hook, REASON.dismissed)]);

  await activate(editor);
  await activate(await dialogId(desktop));
  await desktop.xdotool("key", "Escape");
  await assertRefused(hook, REASON.dismissed);
});

withApp("Approve sleeps again when the dialog is moved from outside", async (user) => {
  const hook = user.hookDeleting("notes.txt");
  await findAwakeDialog(desktop);
  const id = await dialogId(desktop);
  let moves = 0;
  await until("Approve to sleep", async () => {
    await desktop.xdotool("windowmove", id, 100 + ++moves, 100);
    return !button(await findDialog(desktop), "Approve").awake;
  });
  await assertStillWaiting(hook);
});
