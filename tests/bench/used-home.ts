/** A home folder after long use: agents' settings, rules, a history and transcripts. No command in it is ever run. */

import { join } from "node:path";

import { addPast, DAY, type PastCall } from "../support/past.ts";
import { seeded } from "../support/random.ts";
import type { User } from "../support/user.ts";
import { usualCommands, workIn, writeTranscripts } from "./transcripts.ts";

export interface Size {
  /** The calls in the history, which spans a year. */
  calls: number;
  /** The user's own rules, each with two examples. */
  rules: number;
  /** The permissions in each agent's settings that can hold some. */
  permissions: number;
  /** The commands in the transcripts. About as many other calls come with them. */
  commands: number;
}

/** The folders by which `sayso install` finds each agent. */
const AGENT_FOLDERS = [
  ".claude",
  ".config/goose",
  ".codex",
  ".gemini",
  ".copilot",
  ".qwen",
  ".config/opencode",
  ".cursor",
];
const OUTCOMES = ["approved", "approved", "consented", "recorded", "denied", "timed-out"];
const AGENTS = ["claude", "claude", "claude", "codex", "gemini", "goose"] as const;
const KINDS = [
  { class: "delete", rule: "delete-files", start: "rm -r" },
  { class: "discard", rule: "git-checkout", start: "git checkout --" },
  { class: "cloud", rule: "kubectl-delete", start: "kubectl delete -f" },
];
const [PROJECTS, SESSION_LENGTH, CALLS_AT_ONCE] = [3, 150, 10_000];

function numbered<T>(count: number, make: (number: number) => T): T[] {
  return Array.from({ length: count }, (_, number) => make(number));
}

function rule(number: number): string {
  const [covers, matches, ignores] = [
    [`run = "tool${number} wipe"`, `cd src && tool${number} wipe --all`, `tool${number} list`],
    [`write = ["~/archive${number}/**"]`, `echo x > ~/archive${number}/a.txt`, `cat ~/archive${number}/a.txt`],
  ][number % 2] as [string, string, string];
  return `[[rule]]\nid = "mine-${number}"\n${covers}\neffect = "deny"\nmatches = ["${matches}"]\nignores = ["${ignores}"]\n`;
}

async function fillHistory(user: User, count: number): Promise<void> {
  const random = seeded("history");
  const call = (number: number): PastCall => {
    const { start, ...kind } = KINDS[random(KINDS.length)] ?? { start: "" };
    const object = `data/report-${random(1 << 20).toString(16)}.csv`;
    return {
      ...kind,
      object,
      command: `${start} ${object} && npm run build 2>&1 | tail -${random(60)}`,
      ago: Math.ceil(((count - number) * 365 * DAY) / count),
      outcome: OUTCOMES[random(OUTCOMES.length)],
      agent: AGENTS[random(AGENTS.length)],
      session: `session-${Math.floor(number / 25)}`,
      project: join(user.home, `code/project-${random(40)}`),
    };
  };
  // A forbidden call makes the database.
  await user.hook("tool0 wipe").exit;
  for (let first = 0; first < count; first += CALLS_AT_ONCE) {
    const calls = numbered(Math.min(CALLS_AT_ONCE, count - first), (number) => call(first + number));
    await addPast(user, calls);
  }
}

/** Fills the user's home folder. Sayso is not installed yet. */
export async function moveIn(user: User, size: Size): Promise<void> {
  for (const folder of AGENT_FOLDERS) user.write(join(user.home, folder, "in-use"));
  const allow = numbered(size.permissions, (number) => `Bash(npm run task-${number}:*)`);
  for (const folder of [".claude", ".gemini", ".qwen"]) {
    user.write(join(user.home, folder, "settings.json"), JSON.stringify({ permissions: { allow } }, null, 2));
  }
  user.write(join(user.home, ".sayso/config.toml"), numbered(size.rules, rule).join("\n"));
  await fillHistory(user, size.calls);

  const others = numbered(PROJECTS - 1, (number) => join(user.home, `code/${number}`));
  const projects = await Promise.all([user.project, ...others].map((project) => workIn(user, project)));
  const folder = join(user.home, ".claude/projects/all");
  writeTranscripts(user, folder, projects, usualCommands(size.commands), SESSION_LENGTH);
}
