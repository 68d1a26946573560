/** The app killed, frozen, and started many times over. No call runs unasked, and none goes unrecorded. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { answer, button, dialogGone, dialogId, findAwakeDialog } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { type Process, run, stopDetached, until } from "../support/process.ts";
import { seeded } from "../support/random.ts";
import {
  assertApproved,
  assertPasses,
  assertRefused,
  REASON,
  SAYSO_APP,
  SHORT_LIMIT,
  type User,
} from "../support/user.ts";

const KILLS = 200;
/** Of these, so many come just after a click. */
const CLICKS = 10;
/** The app listens after about 100 ms, so kills fall on its start, its first writes and its dialog. */
const LIFE_MS = 200;

/** What each outcome in the history lets the agent have been told. An answer is on disk before the agent hears it. */
const TOLD: Record<string, RegExp[]> = {
  approved: [/"allow"/, REASON.interrupted],
  denied: [REASON.denied, REASON.interrupted],
  interrupted: [REASON.interrupted, REASON.unavailable],
  unavailable: [REASON.unavailable],
};

async function assertSound(user: User): Promise<void> {
  const check = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute('PRAGMA integrity_check'))";
  const history = join(user.home, ".sayso/history.db");
  assert.equal((await run("/usr/bin/python3", ["-c", check, history], { env: user.env })).trim(), "('ok',)");
}

withoutApp(`${KILLS} kills under load lose no call and let none through`, async (user) => {
  const random = seeded("kills");
  // With no display a hook starts no app of its own, so every app here is this test's to kill.
  const { DISPLAY = "" } = user.env;
  delete user.env.DISPLAY;
  const hooks = new Map<string, Process>();
  const approved = new Set<string>();
  const hold = (): string => {
    const file = `file-${hooks.size}.txt`;
    hooks.set(`rm ${file}`, user.hookDeleting(file));
    return `rm ${file}`;
  };

  for (let kill = 0; kill < KILLS; kill++) {
    const app = user.launch(SAYSO_APP, ["--hidden"], undefined, { DISPLAY });
    if (kill % (KILLS / CLICKS) === 0) {
      await user.appAnswers();
      await dialogGone(desktop);
      const [command, name] = [hold(), random(3) > 0 ? "Approve" : "Deny"] as const;
      const { box } = button(await findAwakeDialog(desktop, command), name);
      if (name === "Approve") approved.add(command);
      hold();
      await desktop.click(box);
      await sleep(random(4));
    } else {
      const life = random(LIFE_MS);
      await Promise.all([sleep(life), ...[1, 2, 3].map(() => sleep(random(life + 1)).then(hold))]);
    }
    const ordinary = user.hook("git status");
    app.signalGroup("SIGKILL");
    await Promise.all([app.exit, assertPasses(ordinary), ...[...hooks.values()].slice(-3).map((hook) => hook.exit)]);
  }

  const log = await user.log();
  assert.deepEqual(log.map((entry) => entry.command).toSorted(), [...hooks.keys()].toSorted());
  for (const { command, outcome } of log) {
    const { code, stdout, stderr } = await hooks.get(command)!.exit;
    const story = `${command}: ${outcome}, exit ${code}, ${stdout}${stderr}`;
    assert.ok(code === 2 || (code === 0 && outcome === "approved"), story);
    assert.ok(outcome !== "approved" || approved.has(command), story);
    assert.ok(
      TOLD[outcome]?.some((words) => words.test(stdout + stderr)),
      story,
    );
  }
  await assertSound(user);
});

withApp("a frozen app holds no hook past its wait, and a click on its dialog approves nothing", async (user, app) => {
  const shown = user.hookDeleting("shown.txt", "--limit", "20");
  const { box } = button(await findAwakeDialog(desktop), "Approve");
  app.signal("SIGSTOP");
  const unread = user.hookDeleting("unread.txt", ...SHORT_LIMIT);
  await assertPasses(user.hook("ls"));
  await Promise.all([shown, unread].map((hook) => assertRefused(hook, REASON.timedOut)));
  await desktop.click(box);
  app.signal("SIGCONT");
  await dialogGone(desktop);

  const later = user.hookDeleting("later.txt");
  await answer(desktop, "Approve", "later.txt");
  await assertApproved(later);
  assert.deepEqual(await user.outcomes(), ["timed-out", "timed-out", "approved"]);
});

withoutApp("ten hooks that each start the app all reach the same one", async (user) => {
  const hooks = Array.from({ length: 10 }, (_, index) => user.hookDeleting(`file-${index}.txt`));
  const ordinary = user.hook("git status");
  const app = await desktop.ownerOf(await dialogId(desktop));
  await findAwakeDialog(desktop, "1 of 10").finally(() => stopDetached(app));
  await Promise.all(hooks.map((hook) => assertRefused(hook, REASON.interrupted)));
  await assertPasses(ordinary);
  assert.deepEqual(await user.outcomes(), Array(10).fill("interrupted"));
});

withoutApp("of ten apps that start together, one stays", async (user) => {
  const apps = Array.from({ length: 10 }, () => user.launch(SAYSO_APP, ["--hidden"]));
  await assertPasses(user.hook("git status"));
  await until("nine to end", () => apps.filter((app) => app.running).length === 1);
  for (const app of apps.filter(({ running }) => !running)) assert.equal((await app.exit).code, 0);
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Approve");
  await assertApproved(hook);
  assert.deepEqual(await user.outcomes(), ["approved"]);
});
