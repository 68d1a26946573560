/** A history that cannot take a record. Nothing is approved meanwhile, no answer is lost, and the user is told. */

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { answer, findAwakeDialog } from "../support/dialog.ts";
import { desktop, withoutApp } from "../support/fixture.ts";
import { startDaemon } from "../support/notifications.ts";
import { type Process, until } from "../support/process.ts";
import { assertApproved, assertPasses, assertRefused, REASON, SAYSO, SAYSO_APP, User } from "../support/user.ts";

const UNWRITABLE = "Sayso cannot record, so it approves nothing";

function historyOf(user: User): string {
  mkdirSync(join(user.home, ".sayso"), { recursive: true, mode: 0o700 });
  return join(user.home, ".sayso/history.db");
}

/** Runs a statement, and keeps its connection until it is stopped. */
async function execute(user: User, statement: string): Promise<Process> {
  const script = `import signal, sqlite3, sys
history = sqlite3.connect(sys.argv[1], isolation_level=None)
history.execute(sys.argv[2])
print("done", flush=True)
signal.pause()`;
  const program = user.launch("/usr/bin/python3", ["-c", script, historyOf(user), statement]);
  await until("the statement", () => program.stdout);
  return program;
}

/** Starts an app that alone has these mounts. */
async function startAppWith(user: User, ...mounts: string[]): Promise<Process> {
  const app = user.launch("bwrap", ["--dev-bind", "/", "/", ...mounts, SAYSO_APP, "--hidden"]);
  await user.appAnswers();
  return app;
}

async function approveOne(user: User, file: string): Promise<void> {
  const hook = user.hookDeleting(file);
  await answer(desktop, "Approve", file);
  await assertApproved(hook);
}

function told(daemon: Process, ...words: string[]): Promise<unknown> {
  return until(`a notification of ${words.join(" and ")}`, () => words.every((word) => daemon.stdout.includes(word)));
}

/** Leaves a history with one call in it. */
async function recordOne(user: User): Promise<void> {
  const app = await user.startApp();
  await approveOne(user, "earlier.txt");
  await app.stop();
}

withoutApp("answers that meet a locked history are recorded once it is free, and none is a yes", async (user) => {
  const daemon = await startDaemon(user);
  await user.startApp();
  const denied = user.hookDeleting("denied.txt");
  await findAwakeDialog(desktop);
  const approved = user.hookDeleting("approved.txt");
  await findAwakeDialog(desktop, "1 of 2");
  const lock = await execute(user, "BEGIN IMMEDIATE");

  await answer(desktop, "Deny");
  await assertRefused(denied, REASON.denied);
  await answer(desktop, "Approve", "approved.txt");
  await assertRefused(approved, /the approval could not be recorded.*database is locked/);
  await assertPasses(user.hook("ls"));
  await told(daemon, UNWRITABLE, "database is locked");

  await lock.stop();
  await user.outcomesBecome("denied", "unavailable");
  await approveOne(user, "later.txt");
});

withoutApp("a full disk refuses held calls and loses no answer, until there is room again", async (user) => {
  const daemon = await startDaemon(user);
  const disk = join(user.home, "disk");
  mkdirSync(disk);
  symlinkSync(join(disk, "history.db"), historyOf(user));
  const app = await startAppWith(user, "--size", `${2 ** 22}`, "--tmpfs", disk);
  const inner = readFileSync(`/proc/${app.pid}/task/${app.pid}/children`, "utf8").trim();
  const smallDisk = join(`/proc/${inner}/root`, disk);

  const denied = user.hookDeleting("denied.txt");
  await findAwakeDialog(desktop);
  assert.throws(() => writeFileSync(join(smallDisk, "filler"), Buffer.alloc(2 ** 22)), /ENOSPC/);
  await answer(desktop, "Deny");
  await assertRefused(denied, REASON.denied);
  // SQLite can win back the room of its own journal, but not this much.
  const long = user.hook(`rm denied.txt # ${"and so on ".repeat(60_000)}`);
  await assertRefused(long, /could not be recorded.*disk is full/);
  await assertPasses(user.hook("ls"));
  await told(daemon, UNWRITABLE, "disk is full");

  rmSync(join(smallDisk, "filler"));
  await approveOne(user, "later.txt");
  const reader = await User.withoutDesktop(desktop);
  await until("every record", async () => {
    rmSync(dirname(historyOf(reader)), { recursive: true });
    for (const file of readdirSync(smallDisk)) cpSync(join(smallDisk, file), join(dirname(historyOf(reader)), file));
    return (await reader.outcomes()).join() === "denied,unavailable,approved";
  });
});

withoutApp("a read-only history refuses held calls, and says why", async (user) => {
  const daemon = await startDaemon(user);
  await recordOne(user);
  await startAppWith(user, "--ro-bind", historyOf(user), historyOf(user));
  await assertRefused(user.hookDeleting("notes.txt"), /could not be recorded.*readonly database/);
  await assertPasses(user.hook("ls"));
  await told(daemon, UNWRITABLE, "readonly database");
  // Only the app's view is read-only, so the hook has recorded the refusal.
  assert.deepEqual(
    (await user.log()).map(({ command, outcome }) => `${command}: ${outcome}`),
    ["rm earlier.txt: approved", "rm notes.txt: unavailable"],
  );
});

withoutApp("a newer Sayso's history is left as it is, and the user is told to upgrade", async (user) => {
  const daemon = await startDaemon(user);
  await recordOne(user);
  await (await execute(user, "PRAGMA user_version = 1000")).stop();
  await user.launch(SAYSO, ["log"]).exit;
  const before = readFileSync(historyOf(user));

  await user.startApp();
  await told(daemon, UNWRITABLE, "upgrade this one");
  await assertRefused(user.hookDeleting("notes.txt"), /written by a newer Sayso/);
  await assertPasses(user.hook("ls"));
  assert.deepEqual(readFileSync(historyOf(user)), before);
});

const DAMAGES: Record<string, (whole: Buffer) => Buffer> = {
  "is no database": (whole) => whole.fill("rubbish"),
  "is cut short": (whole) => whole.subarray(0, whole.length / 2),
  "has only its first page whole": (whole) => whole.fill("rubbish", 4096),
};
for (const [name, damage] of Object.entries(DAMAGES)) {
  withoutApp(`a history that ${name} is kept aside unchanged, and a new one starts`, async (user) => {
    const daemon = await startDaemon(user);
    await (await user.startApp()).stop();
    // The journal would mend whatever pages it still holds.
    await (await execute(user, "PRAGMA wal_checkpoint(TRUNCATE)")).stop();
    const damaged = damage(readFileSync(historyOf(user)));
    writeFileSync(historyOf(user), damaged);
    await assertPasses(user.hook("ls"));

    await user.startApp();
    await assertPasses(user.hook("ls"));
    await approveOne(user, "notes.txt");
    assert.deepEqual(await user.outcomes(), ["approved"]);
    const folders = readdirSync(dirname(historyOf(user))).filter((file) => file.startsWith("damaged-"));
    assert.equal(folders.length, 1);
    assert.deepEqual(readFileSync(join(user.home, ".sayso", folders[0]!, "history.db")), damaged);
    await told(daemon, "Sayso has started a new history", folders[0]!);
    assert.ok((await user.launch(SAYSO, ["doctor"]).exit).stdout.includes(folders[0]!));
  });
}

withoutApp("damage that a passing call finds is told of once, by an app that runs or by the next", async (user) => {
  const daemon = await startDaemon(user);
  const folder = dirname(historyOf(user));
  user.write(join(folder, "config.toml"), `[[rule]]\nid = "noted"\nrun = "deploy"\neffect = "record"\n`);
  const findDamage = async (): Promise<string> => {
    const before = readdirSync(folder);
    for (const suffix of ["", "-wal", "-shm"]) rmSync(historyOf(user) + suffix, { force: true });
    writeFileSync(historyOf(user), "rubbish".repeat(1000));
    assert.equal((await user.hook("deploy").exit).code, 0);
    return readdirSync(folder).find((file) => file.startsWith("damaged-") && !before.includes(file))!;
  };
  const first = await findDamage();
  await user.startApp();
  await told(daemon, "Sayso has started a new history", first);

  const prompt = user.prompt("sayso allow delete");
  await answer(desktop, "Approve");
  await prompt.exit;
  await told(daemon, await findDamage());
  assert.equal(daemon.stdout.match(/summary: 'Sayso has started a new history/g)?.length, 2);
  assert.deepEqual(await user.outcomes(), ["granted", "recorded"]);
});

withoutApp("a copy of the one file, under the running app, soon holds the latest answer", async (user) => {
  await user.startApp();
  await approveOne(user, "notes.txt");
  await until("a whole copy", async () => {
    const reader = await User.withoutDesktop(desktop);
    cpSync(historyOf(user), historyOf(reader));
    return (await reader.outcomes()).join() === "approved";
  });
});

withoutApp("a history that is deleted under the running app does not swallow the next answer", async (user) => {
  await user.startApp();
  await approveOne(user, "earlier.txt");
  for (const suffix of ["", "-wal", "-shm"]) rmSync(historyOf(user) + suffix);
  await approveOne(user, "notes.txt");
  assert.deepEqual(await user.outcomes(), ["approved"]);
});
