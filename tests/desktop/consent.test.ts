/** Grants, from the click that makes them to the tray that ends them. */

import assert from "node:assert/strict";
import { join } from "node:path";

import { ALLOW_THESE, answer, assertAsks, button, dialogGone, dialogId } from "../support/dialog.ts";
import { findAwakeDialog, findDialog, texts } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { type Process, until } from "../support/process.ts";
import { chooseInMenu, iconShows, startTray } from "../support/tray.ts";
import { assertApproved, assertPasses, assertRefused, SAYSO, SHORT_LIMIT, type User } from "../support/user.ts";

const DIRECTIVE = "sayso allow delete in data/exports for 20m";

async function grant(user: User): Promise<void> {
  const prompt = user.prompt(DIRECTIVE);
  await answer(desktop, "Approve", "without asking?");
  assert.match((await prompt.exit).stdout, /granted to this session/);
}

withoutApp("a directive starts the app, spells out its grant, and covers one folder for one session", async (user) => {
  const prompt = user.prompt(`${DIRECTIVE}\nThen clear out the quarterly figures.`);
  const shown = texts(await findAwakeDialog(desktop)).join("\n");
  user.adopt(await desktop.ownerOf(await dialogId(desktop)));
  for (const words of ["delete files", join(user.project, "data/exports"), user.session, "20 minutes after"]) {
    assert.ok(shown.includes(words), shown);
  }
  assert.equal(await user.sayso("grants"), "");
  await answer(desktop, "Approve");
  assert.match(JSON.parse((await prompt.exit).stdout).systemMessage, /session: delete in .*exports, until \d\d:\d\d/);

  await assertPasses(user.hookDeleting("data/exports/a.csv"));
  await assertAsks(desktop, user.hookDeleting("data/exports-old/a.csv"));
  const granted = user.session;
  user.session = "another";
  await assertAsks(desktop, user.hookDeleting("data/exports/a.csv"));
  await user.event({ hook_event_name: "SessionEnd", session_id: granted }, ...SHORT_LIMIT).exit;

  await user.outcomesBecome("granted", "consented", "denied", "denied", "session-ended");
  const log = await user.log();
  assert.deepEqual(log[1]?.grants, [log[0]?.id]);
  assert.equal((await user.launch("grep", ["-r", "quarterly", join(user.home, ".sayso")]).exit).code, 1);
});

withApp("a folder too large to count in a moment is searched to its end for a grant", async (user) => {
  for (let file = 0; file < 20_000; file++) user.write(`data/exports/${file % 400}/${file}.csv`);
  await grant(user);
  await assertPasses(user.hook("rm -r data/exports"));
  user.write("data/exports/200/.env");
  await assertAsks(desktop, user.hook("rm -r data/exports"));
});

withApp("Goose's user sees the corrected form of a directive, and the prompt goes on", async (user) => {
  const payload = { event: "UserPromptSubmit", session_id: "1", message: "sayso allow delte in data for 20" };
  assert.equal((await user.launch(SAYSO, ["hook", "goose"], JSON.stringify(payload)).exit).code, 0);
  // Until the window manager has placed it, its button is elsewhere.
  await dialogId(desktop);
  const dialog = await findDialog(desktop, (each) => texts(each).includes("sayso allow delete in data for 20m"));
  assert.throws(() => button(dialog, "Approve"));
  await desktop.click(button(dialog, "Dismiss").box);
  await dialogGone(desktop);
  assert.deepEqual(await user.log(), []);
});

withApp("sayso allow only asks, and then covers any session for its number of uses", async (user) => {
  const allow = (): Process => user.launch(SAYSO, ["allow", "delete", "in", "data", "--uses", "2"]);
  const refused = allow();
  await answer(desktop, "Deny", "Any session");
  assert.equal((await refused.exit).code, 1);

  const approved = allow();
  await answer(desktop, "Approve", "after 2 calls");
  assert.equal((await approved.exit).code, 0);
  await assertPasses(user.hookDeleting("data/a.csv"));
  assert.match(await user.sayso("grants"), /15 min and 1 use left {2}any session: delete in .*data\n$/);
  const { kind, source, uses, used, until: end } = JSON.parse(await user.sayso("grants", "--json"));
  assert.deepEqual([kind, source, uses - used, Date.parse(end) > Date.now()], ["grant", "terminal", 1, true]);
  user.session = "another";
  await assertPasses(user.hookDeleting("data/b.csv"));
  await assertAsks(desktop, user.hookDeleting("data/c.csv"));
  assert.deepEqual(await user.outcomes(), ["granted", "consented", "consented", "used-up", "denied"]);
});

withApp("the middle button covers the paths shown until sayso revoke, which needs no click", async (user) => {
  user.write("data/exports/a.csv");
  const hook = user.hook("rm -r data/exports");
  await answer(desktop, ALLOW_THESE, "delete in ~/code/shop/data/exports");
  await assertApproved(hook);
  await assertPasses(user.hookDeleting("data/exports/b.csv"));
  await assertAsks(desktop, user.hookDeleting("data/keep.csv"));
  assert.match(await user.sayso("revoke", (await user.sayso("grants")).slice(0, 8)), /revoked/);
  await assertAsks(desktop, user.hookDeleting("data/exports/c.csv"));
});

withApp("a denied call gets no second dialog until the next prompt", async (user) => {
  await assertAsks(desktop, user.hookDeleting("notes.txt"));
  await assertRefused(user.hookDeleting("notes.txt"), /was not asked again/);
  await user.prompt("Delete it after all.").exit;
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Approve");
  await assertApproved(hook);
});

withApp("the tray shows a live grant with its time left, and revokes it", async (user) => {
  startTray(user);
  await grant(user);
  await iconShows(desktop, "granted");
  await chooseInMenu(desktop, /^Claude Code: delete in ~\/code\/shop\/data\/exports \(\d+ min left\)$/, /^Revoke$/);
  await iconShows(desktop, "idle");
  await assertAsks(desktop, user.hookDeleting("data/exports/a.csv"));
  assert.deepEqual(await user.outcomes(), ["granted", "revoked", "denied"]);
});

withApp("a missed call is allowed once from the tray, by a click in its dialog", async (user) => {
  startTray(user);
  await assertRefused(user.hookDeleting("notes.txt", ...SHORT_LIMIT), /sayso allow delete in notes.txt/);
  await iconShows(desktop, "idle");
  await chooseInMenu(desktop, /^Missed at .*notes.txt/, /^Allow once/);
  await findAwakeDialog(desktop, "You missed this call");
  assert.equal(await user.sayso("grants"), "");
  await answer(desktop, "Approve");
  await until("the grant", () => user.sayso("grants"));
  await assertPasses(user.hookDeleting("notes.txt"));
  await assertAsks(desktop, user.hookDeleting("notes.txt"));
});

withApp("a grant dies with a killed app, and the history says so", async (user, app) => {
  await grant(user);
  app.signal("SIGKILL");
  await app.exit;
  assert.deepEqual(await user.outcomes(), ["granted", "app-stopped"]);
  await user.startApp();
  await assertAsks(desktop, user.hookDeleting("data/exports/a.csv"));
});
