/** The history in the window. */

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import type { Widget } from "../support/desktop.ts";
import { answer, assertAsks, dialogGone } from "../support/dialog.ts";
import { desktop, withWindow } from "../support/fixture.ts";
import type { Page } from "../support/page.ts";
import { addPast, alter, DAY, keepReading, MINUTE, type PastCall } from "../support/past.ts";
import { pick, pickerId } from "../support/picker.ts";
import { until } from "../support/process.ts";
import { assertApproved, assertPasses, assertRefused, REASON, SHORT_LIMIT, type User } from "../support/user.ts";

const [NOTES, JAPANESE, PUSH, DROP] = ["rm -rf notes", "rm 資料/決算報告.md", "git push -f", "dropdb shop_test"];
/** The newest is older than the page, which may have read the date just before midnight. */
const PAST: PastCall[] = [
  { command: NOTES, ago: MINUTE, outcome: "denied", session: "first" },
  { command: JAPANESE, ago: 2 * DAY, agent: "codex", project: "/srv/books" },
  { command: PUSH, ago: 10 * DAY, class: "force-push", rule: "git-force-push", host: "devbox", object: "main" },
  { command: DROP, ago: 100 * DAY, class: "database", outcome: "timed-out", object: "shop_test" },
];

/** Waits for all that the calls add to the page, since each part moves what a test would click. */
async function showPast(user: User, page: Page): Promise<void> {
  await addPast(user, PAST);
  await page.shows(".filters", "Computer");
  await page.shows("main", "while you were away");
  await page.listsCalls(NOTES, JAPANESE, PUSH, DROP);
  await page.shows(".overview h2", "4 calls");
}

function findWidget(what: string, matches: (widget: Widget) => boolean): Promise<Widget> {
  return until(what, async () =>
    (await desktop.windows()).flatMap(({ widgets }) => widgets).find((widget) => widget.showing && matches(widget)),
  );
}

withWindow("a search finds any part of a command, in Japanese too", async (user, page) => {
  await page.shows("main", "Nothing has needed your say-so");
  await showPast(user, page);
  await page.type("Search", "op_te");
  await page.listsCalls(DROP);
  await page.type("Search", "決算");
  await page.listsCalls(JAPANESE);
  await page.type("Search", "%' OR 1=1");
  await page.shows("main", "No call matches");
  await page.press("Show every call");
  await page.listsCalls(NOTES, JAPANESE, PUSH, DROP);
});

withWindow("each filter narrows the list and the counts", async (user, page) => {
  await showPast(user, page);
  for (const [filter, option, ...commands] of [
    ["Outcome", "Denied", NOTES],
    ["Outcome", "Missed", DROP],
    ["Class", "Force-push", PUSH],
    ["Agent", "Codex", JAPANESE],
    ["Computer", "devbox", PUSH],
    ["Computer", "This computer", NOTES, JAPANESE, DROP],
    ["Project", "/srv/books", JAPANESE],
    ["Session", "first", NOTES],
    ["Date", "Last 7 days", NOTES, JAPANESE],
  ]) {
    await page.choose(filter, option);
    await page.listsCalls(...commands);
    await page.shows(".overview h2", new RegExp(`^${commands.length} call`));
    await page.press("Clear");
    await page.listsCalls(NOTES, JAPANESE, PUSH, DROP);
    await page.shows(".overview h2", "4 calls");
  }
  await page.lists(".legend li", ["Approved 2", "Denied 1", "Timed out 1"]);
  await page.lists(".askers li", ["delete-files 3", "git-force-push 1"]);
  await page.press("git-force-push", ".askers");
  await page.listsCalls(PUSH);
});

withWindow("a bar of the chart chooses its day", async (user, page) => {
  await addPast(user, PAST.slice(0, 3));
  await page.shows(".overview h2", "3 calls");
  await page.run(`document.querySelectorAll(".plot > :has(*)")[1].click()`);
  await page.listsCalls(JAPANESE);
});

withWindow("dates are chosen in a calendar, which takes no click from a dialog", async (user, page) => {
  await showPast(user, page);
  await page.choose("Date", "Between");
  await page.listsCalls(NOTES, JAPANESE, PUSH);
  await desktop.click((await findWidget("the field", ({ name }) => name === "First day")).box);
  await findWidget("the calendar", ({ role }) => role === "calendar");
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Approve");
  await assertApproved(hook);
});

withWindow("a request appears while it waits, and its detail says how it ended", async (user, page) => {
  user.write("package.json", `{"scripts": {"reset": "rm notes.txt"}}`);
  user.write("notes.txt");
  const hook = user.hook("npm run reset");
  await page.shows("[role=option]", "Delete 1 file", "Waiting", "npm run reset", "Claude Code · shop");
  await page.shows("nav", "1 request waiting");
  await answer(desktop, "Approve");
  await assertApproved(hook);
  await page.shows("[role=option]", "Approved");
  await page.openCall("npm run reset");
  await page.shows(
    ".detail",
    /Approved after [\d.]+ s/,
    "Target ~/code/shop",
    "Object notes.txt",
    "└ rm notes.txt",
    "Loses 14 B",
    /Rule [a-z-]+ · delete/,
    "Branch main",
    user.session,
  );
});

withWindow("calls that the hook records by itself appear too", async (user, page) => {
  user.write(join(user.home, ".sayso/config.toml"), `[[rule]]\nid = "note-make"\nrun = "make"\neffect = "record"\n`);
  await assertRefused(user.hook("rm -rf ~"), REASON.forbidden);
  await page.shows("[role=option]", "Forbidden", "rm -rf ~");
  await assertPasses(user.hook("make"));
  await page.shows("[role=option]", "Recorded", "make");
});

withWindow("scrolling reaches every call once, and a new one does not move what is being read", async (user, page) => {
  const calls = Array.from({ length: 250 }, (_, n) => ({ command: `rm ${n}.csv`, ago: (n + 1) * MINUTE }));
  await page.go("Rules");
  await addPast(user, calls);
  await page.go("History");
  await page.listsCalls(...calls.slice(0, 100).map((call) => call.command));
  await until("the oldest call", async () => {
    await page.run(`document.querySelector(".calls").scrollTop = 1e6`);
    return (await page.texts("[role=option]")).length === calls.length;
  });
  const top = `return [...document.querySelectorAll("[role=option]")].at(-1).getBoundingClientRect().top`;
  const before = await page.run(top);
  await addPast(user, [{ command: "rm new.csv", ago: 0 }]);
  await page.listsCalls("rm new.csv", ...calls.map((call) => call.command));
  assert.ok(Math.abs((await page.run(top)) - before) <= 1);
});

withWindow("a missed call leads the list until it is seen, and the dialog can allow its retry", async (user, page) => {
  await assertRefused(user.hookDeleting("notes.txt", ...SHORT_LIMIT), REASON.timedOut);
  await dialogGone(desktop);
  await page.shows(".missed", "1 call refused while you were away", "rm notes.txt");
  await page.press("Allow once");
  await answer(desktop, "Approve", "You missed this call");
  await page.lists(".missed li .button", []);
  await assertPasses(user.hook("rm notes.txt"));
  await page.shows("[role=option]", "Consented");
  await page.press("Mark as seen");
  await page.lists(".missed, nav .badge", []);
});

withWindow("“Stop asking about this” saves the rule that it shows, once the dialog is approved", async (user, page) => {
  await assertAsks(desktop, user.hookDeleting("notes.txt"));
  // The detail of a call that still waits would move its buttons.
  await page.shows("[role=option]", "Denied");
  await page.openCall("rm notes.txt");
  await page.press("Stop asking about this");
  await page.shows("dialog pre", `object = "notes.txt"`, `effect = "pass"`);
  const preview = await page.run(`return document.querySelector("dialog pre").textContent`);
  const file = join(user.home, ".sayso/config.toml");

  await page.press("Save the rule");
  await answer(desktop, "Deny", "notes.txt");
  await page.shows("dialog", "No rule was saved");
  assert.ok(!user.has(file));
  await page.press("Save the rule");
  await answer(desktop, "Approve", "notes.txt");
  await page.shows("[role=status]", "The rule is saved");
  assert.equal(readFileSync(file, "utf8").trim(), preview);

  await assertPasses(user.hook("rm notes.txt"));
  await assertAsks(desktop, user.hookDeleting("other.txt"));
});

withWindow("an export saves what the filters pass, and its picker holds up no dialog", async (user, page) => {
  await addPast(user, [...PAST, { command: "=cmd|'/c calc'!A1", ago: MINUTE, agent: "codex" }]);
  await page.choose("Agent", "Codex");
  await page.press("Export");
  await page.press("Save as");
  await pickerId(desktop, "Export the history");
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Approve");
  await assertApproved(hook);

  const file = join(user.home, "calls.csv");
  await pick(desktop, "Export the history", file);
  await page.shows("[role=status]", "Saved 2 records to ~/calls.csv");
  const csv = readFileSync(file, "utf8");
  assert.equal(csv, await user.sayso("log", "--csv", "--agent", "codex"));
  assert.ok(csv.includes(JAPANESE));
  assert.doesNotMatch(csv, /(^|,)"?=/m);
  assert.equal(statSync(file).mode & 0o077, 0);
});

withWindow("pruning says how much it deletes, and deletes that only once it is confirmed", async (user, page) => {
  await showPast(user, page);
  await page.go("Settings");
  await page.choose("What to prune", "Older than 7 days");
  await page.press("Prune");
  await page.shows("dialog", "This deletes 2 calls");
  await page.press("Cancel");
  assert.equal((await user.log()).length, 4);
  await page.lists("nav .badge", ["1"]);
  await page.press("Prune");
  await page.press("Delete");
  await page.shows("[role=status]", "Deleted 2 calls");
  await page.lists("nav .badge", []);
  await page.go("History");
  await page.listsCalls(NOTES, JAPANESE);
});

withWindow(
  "a prune that ends after its sheet was closed still says why it failed, and its rows go",
  async (user, page) => {
    await showPast(user, page);
    const reader = await keepReading(user);
    await page.go("Settings");
    await page.choose("What to prune", "Older than 7 days");
    await page.press("Prune");
    await page.shows("dialog", "This deletes 2 calls");
    await page.press("Delete");
    await page.press("Close", "dialog");
    await page.go("History");
    await page.shows(".toast", "Another program is reading the history");
    await page.listsCalls(NOTES, JAPANESE);
    await reader.stop();
  },
);

withWindow("a history that cannot be read says why, and comes back once it can", async (user, page) => {
  await addPast(user, PAST.slice(0, 1));
  await page.listsCalls(NOTES);
  await alter(user, "ALTER TABLE calls RENAME TO lost");
  await page.shows("main", "Cannot show the history", "history.db is damaged (no such table: calls)", "move that file");
  await alter(user, "ALTER TABLE lost RENAME TO calls");
  await addPast(user, PAST.slice(1, 2));
  await page.listsCalls(NOTES, JAPANESE);
});
