/** On Wayland a request is seen, and typing answers nothing: as a layer, through XWayland, and as a plain window. */

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { button, findAwakeDialog, findDialog, texts } from "../support/dialog.ts";
import { desktop, withoutApp } from "../support/fixture.ts";
import { type Process, until } from "../support/process.ts";
import { assertApproved, assertRefused, REASON } from "../support/user.ts";
import { type Node, Sway } from "../support/wayland.ts";

const LAYER_SHELL = "libgtk-layer-shell.so.0";
const CORNER = { x: 0, y: 0, width: 2, height: 2 };
/** In a dialog that listens, these would approve. */
const STRAY_KEYS = ["shift+Tab", "Return"];

const sway = await Sway.start(desktop);

function isDialog(node: Node): boolean | undefined {
  return node.name?.endsWith("– Sayso");
}

/** Presses Escape until the dialog has the keyboard, which shows that nothing before had answered it. */
async function assertEscapeDismisses(hook: Process): Promise<void> {
  await until("Escape to close the dialog", () => desktop.xdotool("key", "Escape").then(() => !hook.running));
  await assertRefused(hook, REASON.dismissed);
}

withoutApp("the hook starts the app, whose dialog leaves a full-screen terminal the keys", async (user) => {
  sway.seat(user);
  const typed = await sway.openTerminal(user, "--fullscreen");
  await desktop.pointAt(CORNER);
  const hook = user.hookDeleting("notes.txt");
  await sway.findApprove();
  await desktop.xdotool("key", ...STRAY_KEYS, "z", "Return");
  await until("the keys to reach the terminal", () => typed().endsWith("\nz\n"));

  await sway.command("workspace", "2");
  const approve = await sway.findApprove();
  await desktop.pointAt({ ...approve, y: approve.y - 2 * approve.height });
  await desktop.click(approve);
  await assertApproved(hook);

  await user.sayso("open");
  const window = await sway.window("the window", (node) => node.name === "Sayso");
  user.adopt(window.pid!);
  assert.deepEqual([window.shell, window.app_id], ["xdg_shell", "sayso"]);
});

withoutApp("a layer takes the keyboard when clicked or signalled, and gives it back", async (user) => {
  sway.seat(user, { xwayland: true });
  // As an editor may set it for its children.
  user.env.GDK_BACKEND = "x11";
  const app = await user.startApp();
  const typed = await sway.openTerminal(user);
  const hook = user.hookDeleting("notes.txt");
  const approve = await sway.findApprove();
  await sway.window("the terminal to keep the focus", (node) => node.app_id === "foot" && node.focused);
  await desktop.click({ ...approve, y: approve.y - 2 * approve.height });
  await findDialog(desktop, (dialog) => dialog.widgets.some((widget) => widget.focused));
  await desktop.pointAt(CORNER);
  await until("the terminal to get it back", () => desktop.xdotool("key", "Return").then(typed));

  app.signal("SIGUSR2");
  await assertEscapeDismisses(hook);
});

withoutApp("without layers the dialog goes through XWayland, and the window does not", async (user) => {
  sway.seat(user, { xwayland: true });
  user.loseLibraries(LAYER_SHELL);
  await user.startApp([]);
  assert.equal((await sway.window("the window", (node) => node.name === "Sayso")).shell, "xdg_shell");
  const hook = user.hookDeleting("notes.txt");
  assert.equal((await sway.window("the dialog", isDialog)).shell, "xwayland");
  await desktop.click(await sway.findApprove());
  await assertApproved(hook);
});

withoutApp("a plain window ignores stray keys, and sleeps when moved under the pointer", async (user) => {
  sway.seat(user);
  // An X server that is not the compositor's.
  user.env.DISPLAY = desktop.env.DISPLAY!;
  user.loseLibraries(LAYER_SHELL);
  await user.startApp();
  await sway.openTerminal(user);
  await desktop.pointAt(CORNER);
  const hook = user.hookDeleting("notes.txt");
  assert.equal((await sway.window("the dialog", (node) => isDialog(node) && node.focused)).shell, "xdg_shell");
  const approve = await sway.findApprove();
  await desktop.xdotool("key", ...STRAY_KEYS, "Escape");
  await findDialog(desktop, (dialog) => texts(dialog).some((text) => text.startsWith("For keys, click here")));

  await sway.command("move", "up", "100", "px");
  await desktop.pointAt(approve);
  await until("Approve to sleep", async () => {
    await sway.command("move", "down", "100", "px");
    await sleep(200);
    if (!button(await findDialog(desktop), "Approve").awake) return true;
    await sway.command("move", "up", "100", "px");
    return false;
  });

  await findAwakeDialog(desktop);
  await sway.command("[app_id=foot] focus");
  await sway.command("[app_id=sayso] focus");
  await assertEscapeDismisses(hook);
});
