/** Odd surroundings for a call. What would lose something still asks, and what would not still passes. */

import assert from "node:assert/strict";
import { mkdirSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";

import { answer, assertAsks } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { type Process, run, until } from "../support/process.ts";
import { assertApproved, assertPasses, SAYSO, SAYSO_APP, User } from "../support/user.ts";

/** Asserts that the history holds these calls alone, each as denied. */
async function assertDenials(user: User, ...commands: string[]): Promise<void> {
  assert.deepEqual(
    (await user.log()).map(({ command, outcome }) => [command, outcome]),
    commands.map((command) => [command, "denied"]),
  );
}

withApp("a hook whose working directory has been deleted still judges", async (user) => {
  const gone = join(user.project, "gone");
  const inDeletedFolder = (command: string): Process => {
    const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
    const payload = JSON.stringify({ session_id: user.session, cwd: gone, ...call });
    const leave = 'mkdir "$1" && cd "$1" && rmdir "$1" && exec "$0" hook claude';
    return user.launch("sh", ["-c", leave, SAYSO, gone], payload);
  };
  user.write("notes.txt");
  await assertPasses(inDeletedFolder("ls && git status"));
  const commands = ["rm ../notes.txt", `rm ${join(user.project, "notes.txt")}`];
  for (const command of commands) await assertAsks(desktop, inDeletedFolder(command));
  await assertDenials(user, ...commands);
});

withApp("without git, nothing counts as committed", async (user) => {
  user.write("kept.txt");
  const git = (...args: string[]) => run("git", args, { env: user.env, cwd: user.project });
  await git("add", ".");
  await git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Keep it");
  await assertPasses(user.hook("rm kept.txt"));

  user.env.PATH = join(user.home, "no-programs");
  await assertPasses(user.hook("git status && git diff && npm test"));
  await assertAsks(desktop, user.hook("rm kept.txt"));
  await assertAsks(desktop, user.hook("git reset --hard"));
  await assertDenials(user, "rm kept.txt", "git reset --hard");
});

withApp("a script that is a FIFO or huge asks, and a link loop is no more than a link", async (user) => {
  await run("mkfifo", [join(user.project, "fifo.sh")], { env: user.env });
  user.write("huge.sh", "#!/bin/sh\n");
  truncateSync(join(user.project, "huge.sh"), 2 ** 36);
  for (const script of ["fifo.sh", "huge.sh"]) await assertAsks(desktop, user.hook(`bash ${script}`));
  rmSync(join(user.project, "huge.sh"));

  symlinkSync("loop.sh", join(user.project, "loop.sh"));
  mkdirSync(join(user.project, "data"));
  symlinkSync("../data", join(user.project, "data/again"));
  await assertPasses(user.hook("bash loop.sh; cat loop.sh fifo.sh; ls data/**/*"));
  user.write("data/notes.txt");
  await assertAsks(desktop, user.hook("bash loop.sh; rm -r data"));
  await assertDenials(user, "bash fifo.sh", "bash huge.sh", "bash loop.sh; rm -r data");
});

const HOMES = {
  "spaces and a quote": "Jo O'Neil home ",
  Japanese: "ホーム 山田",
  "no room for a socket": "long".repeat(50),
};
for (const [name, home] of Object.entries(HOMES)) {
  withoutApp(`a home folder with ${name} in its path works`, async () => {
    const user = await User.at(desktop, desktop.env, home);
    try {
      user.launch(SAYSO_APP, ["--hidden"]);
      await until("the app", async () => (await user.launch(SAYSO, ["doctor"]).exit).stdout.includes("is running."));
      await assertPasses(user.hook("ls"));
      const hook = user.hookDeleting("notes.txt");
      await answer(desktop, "Approve");
      await assertApproved(hook);
      assert.deepEqual(await user.outcomes(), ["approved"]);
    } finally {
      await user.leave();
    }
  });
}
