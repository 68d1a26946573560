/** How the app starts, idles and stops. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { answer, assertAsks, dialogGone, dialogId, findAwakeDialog } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { type Process, stopDetached, until } from "../support/process.ts";
import { iconShows, startTray } from "../support/tray.ts";
import { anonymousMiB, childCommands, wakeUps } from "../support/usage.ts";
import { assertApproved, assertPasses, assertRefused, REASON, SAYSO, SAYSO_APP, SHORT_LIMIT } from "../support/user.ts";
import { welcomeWindowId } from "../support/window.ts";

function hasWebview(app: Process): boolean {
  return childCommands(app.pid).some((command) => /WebKitWebProcess|bwrap/.test(command));
}

withoutApp("with no app, an ordinary call passes and starts nothing", async (user) => {
  await assertPasses(user.hook("git status && ls"));
  assert.ok(!user.has(join(user.home, ".sayso/app.lock")));
  assert.deepEqual(await user.log(), []);
});

withoutApp("with no app, a Tier-0 call starts it and waits for the click", async (user) => {
  const hook = user.hookDeleting("notes.txt");
  user.adopt(await desktop.ownerOf(await dialogId(desktop)));
  assert.equal((await desktop.titles()).length, 1);
  await answer(desktop, "Approve");
  await assertApproved(hook);
});

withoutApp("with no app and no display, a Tier-0 call is refused without waiting", async (user) => {
  delete user.env.DISPLAY;
  await assertRefused(user.hookDeleting("notes.txt"), REASON.unavailable);
  assert.deepEqual(await user.outcomes(), ["unavailable"]);
});

withoutApp("with no display, the app says so and fails", async (user) => {
  delete user.env.DISPLAY;
  const { code, stderr } = await user.launch(SAYSO_APP, []).exit;
  assert.equal(code, 1);
  assert.match(stderr, /^sayso-app: no display/m);
});

withoutApp("with no session bus, dialogs still work", async (user) => {
  user.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(user.home, "no-bus")}`;
  const app = await user.startApp();
  await assertRefused(user.hookDeleting("missed.txt", ...SHORT_LIMIT), REASON.timedOut);
  await dialogGone(desktop);
  const hook = user.hookDeleting("notes.txt");
  await desktop.run("wmctrl", "-ic", await dialogId(desktop));
  await assertRefused(hook, REASON.dismissed);
  assert.ok(app.running);
});

withApp(
  "a second launch opens the first one's window, whose webview lives only while it is open",
  async (user, app) => {
    assert.equal((await user.launch(SAYSO_APP, ["--hidden"]).exit).code, 0);
    const hook = user.hookDeleting("notes.txt");
    await answer(desktop, "Approve");
    await assertApproved(hook);
    assert.deepEqual([await desktop.titles(), hasWebview(app)], [[], false]);

    assert.equal((await user.launch(SAYSO_APP, []).exit).code, 0);
    const id = await welcomeWindowId(desktop);
    assert.ok(hasWebview(app));
    await desktop.run("wmctrl", "-ic", id);
    await until("the webview to end", () => !hasWebview(app));

    const later = user.hookDeleting("later.txt");
    await answer(desktop, "Approve");
    await assertApproved(later);
    assert.ok(app.running);
  },
);

withoutApp("a launch without --hidden opens the window", async (user) => {
  const app = await user.startApp([]);
  assert.equal(await desktop.ownerOf(await welcomeWindowId(desktop)), app.pid);
});

withoutApp("`sayso open` starts the app, and opens its window", async (user) => {
  await user.sayso("open");
  await stopDetached(await desktop.ownerOf(await welcomeWindowId(desktop)));
});

withApp("stopping the app answers every request that waits", async (user, app) => {
  const hooks = ["a.txt", "b.txt"].map((file) => user.hookDeleting(file));
  await findAwakeDialog(desktop, "1 of 2");
  app.signal("SIGTERM");
  await Promise.all(hooks.map((hook) => assertRefused(hook, REASON.interrupted)));
  assert.equal((await app.exit).code, 0);
  assert.deepEqual(await user.outcomes(), ["interrupted", "interrupted"]);
});

withApp("a killed app's socket is reclaimed by the next", async (user, app) => {
  app.signal("SIGKILL");
  await app.exit;
  await user.startApp();
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Approve");
  await assertApproved(hook);
});

withApp("once a request is answered and the window is closed, the app sleeps without waking", async (user, app) => {
  await assertAsks(desktop, user.hookDeleting("notes.txt"));
  startTray(user);
  await user.sayso("open");
  await desktop.xdotool("windowactivate", "--sync", await welcomeWindowId(desktop), "key", "ctrl+w");
  await until("the webview to end", () => !hasWebview(app));
  await iconShows(desktop, "idle");
  await until("six seconds in which no thread runs", async () => (await wakeUps(app.pid, 6000)) === 0);
});

withoutApp("until its window is opened, the app holds at most 25 MiB, also after long requests", async (user) => {
  // GTK leaves a note there that spares the next program from loading the graphics driver.
  await desktop.run("xprop", "-root", "-remove", "GDK_VISUALS");
  const app = await user.startApp();
  for (const letter of "abc") {
    user.write("notes.txt");
    const hook = user.hook(`rm notes.txt # ${letter.repeat(1e6)}`);
    await desktop.run("wmctrl", "-ic", await dialogId(desktop));
    await assertRefused(hook, REASON.dismissed);
    await dialogGone(desktop);
  }
  await until("the memory to be given back", () => anonymousMiB(app.pid) <= 25);
});

test("the hook is linked statically, at a fixed address", () => {
  const elf = readFileSync(SAYSO);
  const [executable, interpreter] = [2, 3];
  const segmentAt = (index: number): number => Number(elf.readBigUInt64LE(32)) + index * elf.readUInt16LE(54);
  const segments = Array.from({ length: elf.readUInt16LE(56) }, (_, index) => elf.readUInt32LE(segmentAt(index)));
  assert.equal(elf.readUInt16LE(16), executable);
  assert.ok(!segments.includes(interpreter));
});
