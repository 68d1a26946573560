/** The desktop's services: its tray, its notifications and its dark style. */

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { ALLOW_THESE, answer, dialogId, findAwakeDialog } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { joinDaemon, startDaemon, useBareBus } from "../support/notifications.ts";
import { Page } from "../support/page.ts";
import { run, until, untilEqual } from "../support/process.ts";
import { action, request } from "../support/requests.ts";
import { Screen } from "../support/screen.ts";
import { chooseInMenu, iconShows, startTray } from "../support/tray.ts";
import { assertApproved, assertRefused, REASON, SHORT_LIMIT, type User } from "../support/user.ts";

function displays(user: User, count: number): Promise<void> {
  return untilEqual("the notifications on screen", () => run("dunstctl", ["count", "displayed"], user), `${count}\n`);
}

withoutApp("a request is announced, as text and without its secrets, until it ends", async (user) => {
  const daemon = await startDaemon(user);
  await user.startApp();
  const command = "deploy --token hunter2 '<b>a&b</b>'";
  const socket = await user.ask(request(user.project, command, [action({ steps: [command] })]));
  await until("the notification", () => daemon.stdout.includes("deploy"));
  assert.match(daemon.stdout, /summary: 'Claude Code wants to delete 14 files'/);
  assert.match(daemon.stdout, /deploy --token \[masked\] &apos;&lt;b&gt;a&amp;b&lt;\/b&gt;/);
  assert.doesNotMatch(daemon.stdout, /hunter2/);
  await displays(user, 1);
  socket.destroy();
  await displays(user, 0);
});

withoutApp("a request's notification is urgent and stays, and a click on it only raises the dialog", async (user) => {
  const daemon = await startDaemon(user);
  await user.startApp();
  const hook = user.hookDeleting("notes.txt");
  await until("the notification", () => daemon.stdout.includes("Show the dialog"));
  assert.match(daemon.stdout, /urgency: CRITICAL/);
  assert.ok(Number(daemon.stdout.match(/timeout: (\d+)/)?.[1]) > 20_000, daemon.stdout);

  const id = await dialogId(desktop);
  await displays(user, 1);
  await run("dunstctl", ["action"], user);
  await until("the dialog to get the focus", async () => (await desktop.xdotool("getactivewindow")) === id);
  await desktop.xdotool("key", "Escape");
  await assertRefused(hook, REASON.dismissed);
});

withoutApp("a daemon and a tray that start after the app are told what they missed", async (user) => {
  await useBareBus(user);
  await user.startApp();
  await assertRefused(user.hookDeleting("missed.txt", ...SHORT_LIMIT), REASON.timedOut);
  user.hookDeleting("waiting.txt");
  await findAwakeDialog(desktop, "waiting.txt");

  const daemon = await joinDaemon(user);
  await until("the missed call", () => daemon.stdout.includes("so it was denied.\nrm missed.txt"));
  await until("the waiting call", () => daemon.stdout.includes("in the Sayso dialog.\nrm waiting.txt"));
  assert.doesNotMatch(daemon.stdout, /in the Sayso dialog.\nrm missed.txt/);
  const tray = user.launch("/usr/bin/python3", [fileURLToPath(new URL("../support/tray-watcher.py", import.meta.url))]);
  await until("the icon to register", () => tray.stdout.includes("sayso"));
});

withoutApp("with no tray library and no daemon, the window shows missed calls, revokes and quits", async (user) => {
  await useBareBus(user);
  user.loseLibraries("libayatana-appindicator3.so.1", "libappindicator3.so.1");
  const page = await Page.open(user);
  await assertRefused(user.hookDeleting("missed.txt", ...SHORT_LIMIT), REASON.timedOut);
  await page.shows(".missed", "rm missed.txt");

  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, ALLOW_THESE, "notes.txt");
  await assertApproved(hook);
  await page.go("Consent");
  await page.press("Revoke");
  await page.shows(`[aria-label="Past grants"]`, "Revoked");

  const waiting = user.hookDeleting("waiting.txt");
  await findAwakeDialog(desktop, "waiting.txt");
  await page.go("Settings");
  await page.shows("button", "Quit Sayso");
  // The app may be gone before it has confirmed the click to the driver.
  const quit = `[...document.querySelectorAll("button")].find((one) => one.innerText === "Quit Sayso").click()`;
  page.run(quit).catch(() => {});
  await assertRefused(waiting, REASON.interrupted);
});

withoutApp("a missed request is announced", async (user) => {
  const daemon = await startDaemon(user);
  await user.startApp();
  await user.ask(request(user.project, "rm notes.txt", [action({ steps: [] })]), 500);
  await until("the notification", () =>
    daemon.stdout.includes("Nobody answered in time, so it was denied.\nrm notes.txt"),
  );
  assert.match(daemon.stdout, /summary: 'Claude Code wanted to delete 14 files'/);
});

withoutApp("with notifications off, only a dropped hook is announced", async (user) => {
  const daemon = await startDaemon(user);
  await user.sayso("install", "claude");
  user.write(join(user.home, ".sayso/config.toml"), "notifications = false\n");
  await user.startApp();
  await assertRefused(user.hookDeleting("notes.txt", ...SHORT_LIMIT), REASON.timedOut);
  user.write(join(user.home, ".claude/settings.json"), "{}\n");
  await until("the notification", () => daemon.stdout.includes("Sayso may not be guarding Claude Code"));
  assert.doesNotMatch(daemon.stdout, /notes\.txt/);
});

for (const daemon of ["no", "a frozen"]) {
  withoutApp(`with ${daemon} notification daemon, dialogs still work`, async (user) => {
    if (daemon === "no") await useBareBus(user);
    else (await startDaemon(user)).signal("SIGSTOP");
    await user.startApp();
    const hook = user.hookDeleting("notes.txt");
    await answer(desktop, "Approve");
    await assertApproved(hook);
  });
}

withApp("the tray icon shows when something waits, and its Quit answers the request", async (user, app) => {
  startTray(user);
  await iconShows(desktop, "idle");
  // Enough changes for the app to have GTK forget the first pictures.
  for (let round = 0; round < 10; round++) {
    const earlier = user.hookDeleting("first.txt");
    await iconShows(desktop, "waiting");
    await earlier.stop();
    await iconShows(desktop, "idle");
  }

  const hook = user.hookDeleting("notes.txt");
  await dialogId(desktop);
  await chooseInMenu(desktop, /^Quit$/);
  await assertRefused(hook, REASON.interrupted);
  assert.equal((await app.exit).code, 0);
});

withoutApp("the dialog and the window follow the desktop's dark style", async (user) => {
  await useBareBus(user);
  const script = fileURLToPath(new URL("../support/dark-portal.py", import.meta.url));
  const portal = user.launch("/usr/bin/python3", [script]);
  await until("the portal", () => portal.stdout);
  const page = await Page.open(user);
  const scheme = (name: string) => page.run(`return matchMedia("(prefers-color-scheme: ${name})").matches`);
  user.hookDeleting("notes.txt");
  const { x, y } = (await findAwakeDialog(desktop)).box;
  const screen = await Screen.of(desktop);
  const isDark = async (): Promise<boolean> =>
    (await screen.pixels({ x: x + 10, y: y + 100, width: 1, height: 1 })).readUInt8(0) < 128;
  await until("a dark dialog", isDark);
  await until("a dark page", () => scheme("dark"));
  portal.signal("SIGUSR1");
  await until("a light dialog", async () => !(await isDark()));
  await until("a light page", () => scheme("light"));
  screen.close();
});

/** The status of one of the checks that all agents share. It fails if any check does. */
async function status(user: User, topic: string): Promise<string | undefined> {
  const report: { system: { topic: string; status: string }[] } = JSON.parse(await user.sayso("doctor", "--json"));
  return report.system.find((check) => check.topic === topic)?.status;
}

withApp("the doctor finds the app, and the tray once there is one", async (user) => {
  await user.sayso("install", "claude");
  assert.deepEqual([await status(user, "app"), await status(user, "tray")], ["ok", "warning"]);
  startTray(user);
  await until("the tray", async () => (await status(user, "tray")) === "ok");
});

withoutApp("a dropped entry is announced, at the start and later, but an uninstall is not", async (user) => {
  const daemon = await startDaemon(user);
  for (const agent of ["claude", "gemini", "qwen"]) await user.sayso("install", agent);
  user.write(join(user.home, ".gemini/settings.json"), "{}\n");
  await user.startApp();
  await until("the notification", () => daemon.stdout.includes("Sayso may not be guarding Gemini CLI"));

  await user.sayso("uninstall", "claude");
  user.write("new.json", "{}\n");
  renameSync(join(user.project, "new.json"), join(user.home, ".qwen/settings.json"));
  await until("the notification", () => daemon.stdout.includes("Run `sayso install qwen`."));
  assert.doesNotMatch(daemon.stdout, /Claude Code/);
});
