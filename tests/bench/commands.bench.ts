/**
 * Every subcommand that does not wait for a human, as a whole process. `hook` has benchmarks of its own, and a link
 * over SSH takes as long as the login. `SIZE=usual` or `large` runs only that size.
 */

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { Desktop } from "../support/desktop.ts";
import { answer } from "../support/dialog.ts";
import { run } from "../support/process.ts";
import { startTray } from "../support/tray.ts";
import { SAYSO, User } from "../support/user.ts";
import { measure, printHeader } from "./report.ts";
import { moveIn, type Size } from "./used-home.ts";

const SIZES: Record<string, Size & { runs: number; target?: number }> = {
  // A year of heavy use, and a week of transcripts.
  usual: { calls: 10_000, rules: 12, permissions: 100, commands: 1050, runs: 15, target: 50 },
  large: { calls: 200_000, rules: 500, permissions: 5000, commands: 21_600, runs: 3 },
};

/** Node is slow to start a process, so Bash starts and times it. Its fork is part of every figure. */
const TIMER = 'start=$EPOCHREALTIME; "$@" > "$HOME/said" 2>&1; echo $start $EPOCHREALTIME';

type Case = [line: string | string[], says: RegExp, beforeEachRun?: () => unknown, note?: string];

function withoutApp(user: User, id: string): Case[] {
  const fresh = async (): Promise<void> => {
    await user.sayso("uninstall");
    rmSync(join(user.home, ".sayso/bin"), { recursive: true, force: true });
  };
  return [
    ["--version", /^sayso \d/],
    ["--help", /Commands:/],
    ["log --help", /Filters:/],
    ["completions zsh", /#compdef/],
    ["install --dry-run", /would be installed/],
    ["install", /Cursor: installed/, fresh, "the first time, which copies both programs"],
    ["uninstall", /Cursor: removed/, () => user.sayso("install")],
    ["install claude", /Claude Code: installed/, () => user.sayso("uninstall")],
    ["install", /Cursor: already installed/, () => user.sayso("install"), "again"],
    ["doctor", /(The hook passes.*){8}It is not running/s],
    [["explain", "cargo test && git status"], /^pass/],
    [["explain", "rm -r notes data"], /^ask/],
    [["explain", "--json", "git reset --hard"], /"verdict":"ask"/],
    [["explain", "--shell", "powershell", "Remove-Item notes -Recurse"], /^ask/],
    ["rules", /mine-11/],
    ["rules --json", /mine-11/],
    ["rules --built-in", /git-reset/],
    ["rules check", /No mistakes/],
    ["rules schema", /\$schema/],
    ["log -n 20", /approved/],
    [`log ${id}`, /^Call/],
    ["log --since 7d", /approved/],
    ["log -n 20 --outcome denied --class cloud --agent codex", /denied +codex +cloud/],
    ["log -n 20 --project project-7", /project-7/],
    ["log --session session-7", /report/],
    ["log --search report-abc", /report-abc/],
    ["log --rule delete-filez", /The nearest: `delete-files`/],
    ["log --all", /approved/],
    ["log --json", /"approved"/],
    ["log --csv", /,approved,/],
    ["replay", /would have asked/],
    ["replay --json", /"ask":[1-9]/],
    ["replay --project shop --rule delete-files", / by delete-files/],
    ["grants", /No grant is live/],
    ["revoke", /No grant is live/],
  ];
}

function withApp(desktop: Desktop, user: User): Case[] {
  const grant = async (): Promise<void> => {
    if (await user.sayso("grants")) return;
    const asking = user.launch(SAYSO, ["allow", "delete", "in", "notes"]);
    await answer(desktop, "Approve");
    await asking.exit;
  };
  return [
    ["doctor", /(The hook passes.*){8}is running/s],
    ["log -n 20", /approved/],
    ["grants", /delete in/, grant],
    ["grants --json", /"delete"/],
    ["revoke", /revoked/, grant],
    ["connect --container box", /listens for/],
    ["connect --container box --forget", /no longer listens/, () => user.sayso("connect", "--container", "box")],
    ["open", /^$/],
  ];
}

async function time(user: User, cases: Case[], runs: number, target?: number): Promise<void> {
  for (const [line, says, beforeEachRun, note] of cases) {
    const words = typeof line === "string" ? line.split(" ") : line;
    const sample = async (): Promise<number> => {
      await beforeEachRun?.();
      const times = await run("bash", ["-c", TIMER, "bash", SAYSO, ...words], { env: user.env, cwd: user.project });
      const said = readFileSync(join(user.home, "said"), "utf8");
      assert.ok(says.test(said), `\`sayso ${words.join(" ")}\` said: ${said.slice(0, 4000)}`);
      const [start = 0, end = 0] = times.split(" ").map(Number);
      return (end - start) * 1000;
    };
    const name = `\`${words.join(" ")}\``;
    await measure(note ? `${name}, ${note}` : name, runs, sample, target);
  }
}

const desktop = await Desktop.start();
for (const [name, { runs, target, ...size }] of Object.entries(SIZES)) {
  if ((process.env.SIZE ?? name) !== name) continue;
  const user = await User.at(desktop, { ...desktop.env, SHELL: "/bin/bash" });
  await moveIn(user, size);
  // This also indexes the calls, as their writers would have.
  const { id } = JSON.parse(await user.sayso("log", "--json", "-n", "1", "--until", "100d"));
  const sizes = Object.entries(size).map(([what, count]) => `${count} ${what}`);

  printHeader(`Commands at the ${name} size (${sizes.join(", ")}), with no app`);
  await time(user, withoutApp(user, id.slice(0, 8)), runs, target);
  startTray(user);
  await user.startApp();
  printHeader("The same, with the app running");
  await time(user, withApp(desktop, user), runs, target);
  await user.leave();
}
await desktop.stop();
