/** Finds and answers Sayso's dialog as a human does: by what it says, and with the pointer. */

import assert from "node:assert/strict";

import type { Desktop, Widget, Window } from "./desktop.ts";
import { type Process, until } from "./process.ts";
import { assertRefused, REASON } from "./user.ts";

export const ALLOW_THESE = "Allow these for 15 min";
export type Button = "Approve" | "Deny" | "Close" | "Dismiss" | typeof ALLOW_THESE;

export function button(dialog: Window, name: Button): Widget {
  const found = dialog.widgets.find((widget) => widget.role.endsWith("button") && widget.name === name);
  assert.ok(found, `the dialog has no button called ${name}`);
  return found;
}

/** Every text in a window, in reading order. */
export function texts(window: Window): string[] {
  return window.widgets.map((widget) => widget.text).filter(Boolean);
}

/** Waits for a dialog of which `ready` holds. */
export function findDialog(desktop: Desktop, ready: (dialog: Window) => unknown = () => true): Promise<Window> {
  return until("the dialog", async () =>
    (await desktop.windows()).find((window) => window.role === "dialog" && ready(window)),
  );
}

/** Waits for a dialog whose Approve is awake, and that says `words` somewhere. */
export function findAwakeDialog(desktop: Desktop, words = ""): Promise<Window> {
  return findDialog(
    desktop,
    (dialog) => button(dialog, "Approve").awake && texts(dialog).some((text) => text.includes(words)),
  );
}

/** Clicks a button, and waits until that dialog has closed, which can be after its hook has ended. */
export async function answer(desktop: Desktop, name: Button, words?: string): Promise<void> {
  const { box } = button(await findAwakeDialog(desktop, words), name);
  const id = await dialogId(desktop);
  await desktop.click(box);
  await until(`${name} to close the dialog`, async () => !(await dialogIds(desktop)).includes(id));
}

/** Asserts that a hook's call raises a dialog, and denies it. */
export async function assertAsks(desktop: Desktop, hook: Process, words = "wants to"): Promise<void> {
  await answer(desktop, "Deny", words);
  await assertRefused(hook, REASON.denied);
}

/** The ids of the dialogs that the window manager shows. It is quick, and needs no session bus. */
export async function dialogIds(desktop: Desktop): Promise<string[]> {
  return (await desktop.titles()).filter(({ title }) => title.endsWith("– Sayso")).map(({ id }) => id);
}

export function dialogId(desktop: Desktop): Promise<string> {
  return until("the dialog", async () => (await dialogIds(desktop))[0]);
}

export async function dialogGone(desktop: Desktop): Promise<void> {
  await until("the dialog to close", async () => (await dialogIds(desktop)).length === 0);
}

/** Gives the dialog the keyboard, as Alt+Tab would. Any sooner, that would pass for the window manager's doing. */
export async function focusDialog(desktop: Desktop): Promise<void> {
  await findAwakeDialog(desktop);
  await desktop.xdotool("windowactivate", "--sync", await dialogId(desktop));
}
