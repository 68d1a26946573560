/**
 * What the app holds while it idles, over 20,000 requests and after long ones. Its window is never opened. The desktop
 * has a tray and notifications, and the app is the first GTK 3 program on it, as it may be at login.
 */

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Desktop } from "../support/desktop.ts";
import { answer, dialogGone, dialogId } from "../support/dialog.ts";
import { until } from "../support/process.ts";
import { action, request } from "../support/requests.ts";
import { startTray } from "../support/tray.ts";
import { anonymousMiB, openFiles, threads, wakeUps } from "../support/usage.ts";
import { assertApproved, SAYSO, User } from "../support/user.ts";
import { printTitle } from "./report.ts";

const TARGET_MIB = 25;
/** Longer than the app follows up a record, and than its spare threads wait for work. */
const SETTLING_MS = 20_000;
const WATCHED_MS = 30_000;
/** Each round is one dialog, and these calls while it is open. */
const BEHIND_DIALOG = { consented: 16, cancelled: 10, "timed-out": 11, recorded: 2 };
const ROUNDS_PER_THOUSAND = 25;
/** The first half fills the heap, and the second shows whether it goes on growing. */
const THOUSANDS = 20;

const desktop = await Desktop.start();
const user = await User.at(desktop);
startTray(user);
desktop.launch("dunst", []);
// Drawing thousands of notifications would take longer than all the rest.
await until("the daemon", () => desktop.run("dunstctl", "set-paused", "true").then(() => true));
user.write(join(user.home, ".sayso/config.toml"), `[[rule]]\nid = "noted"\nrun = "deploy"\neffect = "record"\n`);
user.write("exports/0.csv");
const app = await user.startApp();

function printRow(state: string, wakings = ""): void {
  const memory = anonymousMiB(app.pid);
  const figures = [`${memory.toFixed(1)} MiB`, openFiles(app.pid), threads(app.pid), wakings];
  console.log(
    `| ${[state, ...figures, `${TARGET_MIB} MiB, ${memory <= TARGET_MIB ? "met" : "missed"}`].join(" | ")} |`,
  );
}

async function printIdleRow(state: string): Promise<void> {
  await sleep(SETTLING_MS);
  printRow(state, `${await wakeUps(app.pid, WATCHED_MS)} in ${WATCHED_MS / 1000} s`);
}

/** Sends the deletion of a file as a hook would, from a session of its own. It is much quicker than starting one. */
async function askToDelete(folder: string, waitMs: number) {
  const path = join(user.project, folder, randomUUID());
  const deletion = action({ object: path, extent: { files: { paths: [path], guarded: [], incomplete: false } } });
  const call = { ...request(user.project, `rm ${path}`, [deletion]), session: randomUUID() };
  return (await user.ask(call, waitMs, "settings")).ref().resume();
}

const CALLS: Record<keyof typeof BEHIND_DIALOG, () => Promise<unknown>> = {
  consented: async () => once(await askToDelete("exports", 60_000), "close"),
  cancelled: async () => once((await askToDelete("notes", 60_000)).end(), "close"),
  "timed-out": async () => once(await askToDelete("notes", 1), "close"),
  recorded: () => user.hook("deploy").exit,
};

async function round(): Promise<void> {
  user.session = randomUUID();
  const hook = user.hookDeleting("notes.txt");
  await dialogId(desktop);
  for (const [outcome, count] of Object.entries(BEHIND_DIALOG)) {
    for (let call = 0; call < count; call++) await CALLS[outcome]();
  }
  await hook.stop();
  await dialogGone(desktop);
}

printTitle("The app's memory");
console.log("| State | Anonymous memory | Open files | Threads | Wake-ups | Target |\n|---|---|---|---|---|---|");
await printIdleRow("Idle after its start");

const approved = user.hookDeleting("notes.txt");
await answer(desktop, "Approve");
await assertApproved(approved);
await printIdleRow("Idle after a dialog");

const granting = user.launch(SAYSO, ["allow", "delete", "in", "exports", "for", "2h"]);
await answer(desktop, "Approve");
await granting.exit;
for (let thousands = 1; thousands <= THOUSANDS; thousands++) {
  for (let rounds = 0; rounds < ROUNDS_PER_THOUSAND; rounds++) await round();
  printRow(`After ${thousands},000 requests`);
}
await user.sayso("revoke");
await printIdleRow("Idle after those");
const outcomes = await user.outcomes();
for (const [outcome, count] of Object.entries(BEHIND_DIALOG)) {
  assert.ok(outcomes.filter((other) => other === outcome).length >= THOUSANDS * ROUNDS_PER_THOUSAND * count, outcome);
}

for (const button of ["Approve", "Deny", "Approve", "Deny", "Approve", "Deny"] as const) {
  const hook = user.hook(`rm notes.txt # ${randomUUID()} ${"x".repeat(1e6)}`);
  await answer(desktop, button);
  await hook.exit;
}
await printIdleRow("Idle after six requests of 1 MB");

await user.leave();
await desktop.stop();
