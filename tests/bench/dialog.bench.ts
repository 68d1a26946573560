/**
 * How long the human waits for the dialog, and the agent for the click. The desktop has a tray and notifications.
 */

import { setTimeout as sleep } from "node:timers/promises";

import { Desktop } from "../support/desktop.ts";
import { button, dialogGone, dialogId, findAwakeDialog } from "../support/dialog.ts";
import { Screen } from "../support/screen.ts";
import { assertApproved, User } from "../support/user.ts";
import { measure, printHeader, timed } from "./report.ts";
import { dialogTimer, REST_MS } from "./to-dialog.ts";

const COMMAND = "rm notes.txt";

const desktop = await Desktop.start();
desktop.launch("trayer", []);
desktop.launch("dunst", []);
const screen = await Screen.of(desktop);
const user = await User.at(desktop);
user.write("notes.txt");

const toDialog = dialogTimer(desktop, screen, user);

async function clickToExit(): Promise<number> {
  const hook = user.hook(COMMAND);
  await desktop.pointAt(button(await findAwakeDialog(desktop), "Approve").box);
  screen.button("ButtonPress");
  await sleep(100);
  const time = await timed(() => (screen.button("ButtonRelease"), assertApproved(hook)));
  await dialogGone(desktop);
  return time;
}

async function firstDialog(): Promise<number> {
  const app = await user.startApp();
  await sleep(REST_MS);
  return toDialog(COMMAND).finally(() => app.stop());
}

async function withNoApp(): Promise<number> {
  let app = "";
  const time = await toDialog(COMMAND, async () => {
    app = await desktop.xdotool("getwindowpid", await dialogId(desktop));
  });
  process.kill(Number(app));
  return time;
}

printHeader("The dialog");
const app = await user.startApp();
await measure("Hook start to dialog on screen", 41, () => toDialog(COMMAND), 50);
await measure("The same, with a command of 200 lines", 11, () =>
  toDialog("echo one more line\n".repeat(199) + COMMAND),
);
await measure("The same, with a word of 1 MB", 5, () => toDialog(`${COMMAND} # ${"x".repeat(1e6)}`));
await measure("Click to the hook's exit", 15, clickToExit, 10);
await app.stop();
await measure("Hook start to an app's first dialog", 11, firstDialog, 50);
await measure("Hook start to dialog, with no app running", 11, withNoApp, 300);

screen.close();
await user.leave();
await desktop.stop();
