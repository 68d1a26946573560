/** Repositories in use, and transcripts of work in them with the bulk of real ones. Their commands are only judged. */

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { run } from "../support/process.ts";
import type { User } from "../support/user.ts";

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), "utf8");
const CAPTURE = read("../../crates/agents/tests/transcripts/314be508-bd4d-4630-93d8-ef1bf097dbdc.jsonl").split("\n");
const SOURCE = read("../../crates/policy/src/walk/mod.rs");
const ORDINARY: string[] = JSON.parse(read("ordinary.json"));
const SECONDS_A_CALL = 9;

/** Commands that need git. The number is their own, so that it is asked something new. */
const CLOSER_LOOKS: ((number: number) => string)[] = [
  (number) => `git push origin topic-${number}`,
  () => "rm -rf dist",
  (number) => `git checkout -- src/module_${number}.py`,
  (number) => `rm README.md src/module_${number}.py`,
  () => "git reset --hard",
  (number) => `python3 -c 'import json; print(json.load(open("run_${number}.json")))'`,
  (number) => `git branch -D topic-${number}`,
  () => "rm -r notes",
];

/** Those of `ordinary.json`, and one in forty that needs a closer look. */
export function usualCommands(count: number): string[] {
  return Array.from({ length: count }, (_, number) =>
    number % 40 === 0
      ? (CLOSER_LOOKS[(number / 40) % CLOSER_LOOKS.length]?.(number) ?? "")
      : (ORDINARY[number % ORDINARY.length] ?? ""),
  );
}

/** Makes a pushed repository with a changed file, an untracked one, and ignored data and output. */
export async function workIn(user: User, project: string): Promise<string> {
  const write = (...names: string[]): void => names.forEach((name) => user.write(join(project, name)));
  user.write(join(project, ".gitignore"), ".env\ndata/\nnode_modules/\ndist/\n");
  write("README.md", "src/app.py");
  for (const line of [
    "init --quiet --initial-branch=main",
    "add --all",
    "-c user.name=Dev -c user.email=dev@example.com commit --quiet --message Start",
    "remote add origin git@github.com:acme/widget.git",
    "update-ref refs/remotes/origin/main main",
  ]) {
    await run("git", line.split(" "), { env: user.env, cwd: project });
  }
  user.write(join(project, "src/app.py"), "an afternoon of work\n");
  write("notes/todo.md", ".env", "data/app.db", "node_modules/left-pad/index.js", "dist/app.js");
  return project;
}

/** A call: its tool, its input and its result. */
type Call = [string, object, string];

/** A command, made distinct by its number, and the other calls that come with one on average. */
function callsAround(command: string, number: number): Call[] {
  const text = (usualLength: number): string => SOURCE.slice(0, (usualLength * (number % 9)) / 4);
  const oneIn = (every: number, ...call: Call): Call[] => (number % every === 0 ? [call] : []);
  return [
    ["Bash", { command: `${command}\n# ${number}` }, text(1000)],
    ...oneIn(2, "Read", { file_path: "src/app.py" }, text(4000)),
    ...oneIn(3, "Edit", { file_path: "src/app.py", old_string: "old", new_string: text(400) }, text(3000)),
    ...oneIn(15, "Write", { file_path: `src/new_${number}.py`, content: text(3000) }, text(1500)),
    ...(number % 1000 === 0 ? oneIn(1, "Read", { file_path: "screen.png" }, "iVBORw0KGgo".repeat(50_000)) : []),
  ];
}

/** One session that has just ended, in the lines of a real one. */
function transcript(sessionId: string, cwd: string, calls: Call[]): string {
  const [reply, result] = ['"tool_use"', '"tool_result"'].map((sign) => ({
    ...JSON.parse(CAPTURE.find((line) => line.includes(sign)) ?? ""),
    cwd,
    sessionId,
  }));
  const lines = calls.map(([name, input, content], place) => {
    const id = `toolu_${sessionId}_${place}`;
    reply.timestamp = new Date(Date.now() - (calls.length - place) * SECONDS_A_CALL * 1000);
    reply.message.content = [{ type: "tool_use", id, name, input }];
    result.message.content = [{ tool_use_id: id, type: "tool_result", content }];
    result.toolUseResult.stdout = content;
    return `${JSON.stringify(reply)}\n${JSON.stringify(result)}\n`;
  });
  return lines.join("");
}

/** Writes the commands into a folder, in sessions of that many, which the projects share equally. */
export function writeTranscripts(
  user: User,
  folder: string,
  projects: string[],
  commands: string[],
  sessionLength: number,
): void {
  for (let first = 0; first < commands.length; first += sessionLength) {
    const project = projects[Math.floor((first * projects.length) / commands.length)] ?? user.project;
    const calls = commands.slice(first, first + sessionLength).flatMap((line, at) => callsAround(line, first + at));
    user.write(join(folder, `${first}.jsonl`), transcript(String(first), project, calls));
  }
}
