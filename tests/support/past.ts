/** Calls from long ago. Nothing in Sayso can backdate one, so they are written straight into the database. */

import { randomUUID } from "node:crypto";
import { join } from "node:path";

import { type Process, run, until } from "./process.ts";
import { action } from "./requests.ts";
import type { User } from "./user.ts";

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

export interface PastCall extends Partial<ReturnType<typeof action>> {
  command: string;
  /** How many milliseconds ago it arrived. */
  ago: number;
  outcome?: string;
  agent?: keyof typeof AGENTS;
  session?: string;
  project?: string;
  host?: string;
  waited?: number;
}

const AGENTS = { claude: "Claude Code", codex: "Codex", gemini: "Gemini CLI", goose: "Goose" };

const PYTHON = "/usr/bin/python3";

const INSERT = `
def insert(table, row):
    marks = ", ".join("?" * len(row))
    return database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", list(row.values())).lastrowid
with database:
    for call, action in json.load(sys.stdin):
        insert("actions", {"call_id": insert("calls", call), **action})`;

/** Adds calls to a history that exists. */
export async function addPast(user: User, calls: PastCall[]): Promise<void> {
  const now = Date.now();
  const rows = calls
    .toSorted((a, b) => b.ago - a.ago)
    .map(({ command, ago, outcome = "approved", agent = "claude", session = "past", host, waited, ...rest }) => {
      const { project = user.project, ...fields } = rest;
      const { loss, steps, preview: _preview, extent: _extent, ...texts } = action({ steps: [command], ...fields });
      const who = { agent, agent_name: AGENTS[agent], session, host, tool: "Bash", cwd: project, project };
      const call = { uuid: randomUUID(), time_ms: now - ago, branch: "main", demo: 0, waited_ms: waited ?? 4200 };
      const losses = Object.entries(loss ?? {}).map(([name, value]) => [`loss_${name}`, value]);
      return [
        { ...call, ...who, outcome, command },
        { position: 0, ...texts, ...Object.fromEntries(losses), steps: JSON.stringify(steps) },
      ];
    });
  await onDatabase(user, INSERT, JSON.stringify(rows));
}

/** Runs a statement on the history, behind Sayso's back. */
export async function alter(user: User, statement: string): Promise<void> {
  await onDatabase(user, "database.executescript(sys.stdin.read())", statement);
}

/** Starts a program that stays in the middle of reading the history. */
export async function keepReading(user: User): Promise<Process> {
  const script = `import time
database.executescript("BEGIN; SELECT count(*) FROM calls")
open("reading", "w").close()
time.sleep(600)`;
  const reader = user.launch(PYTHON, argumentsFor(user, script));
  await until("the reader", () => user.has("reading"));
  return reader;
}

function argumentsFor(user: User, script: string): string[] {
  const opening = "import json, sqlite3, sys\ndatabase = sqlite3.connect(sys.argv[1], timeout=30)\n";
  return ["-c", opening + script, join(user.home, ".sayso/history.db")];
}

function onDatabase(user: User, script: string, input: string): Promise<string> {
  return run(PYTHON, argumentsFor(user, script), { env: user.env, input });
}
