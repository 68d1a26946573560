/**
 * How many commands a second the whole `sayso replay` process judges. `COMMANDS` names a file of other commands to
 * use: one `{"command": …}` a line.
 */

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

import { Desktop } from "../support/desktop.ts";
import { User } from "../support/user.ts";
import { measure, printHeader, timed } from "./report.ts";
import { usualCommands, workIn, writeTranscripts } from "./transcripts.ts";

const [PROJECTS, COMMANDS, RUNS, TARGET_A_SECOND] = [12, 21_600, 5, 20_000];

function commandsIn(file: string): string[] {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return Array.from({ length: COMMANDS }, (_, number) => JSON.parse(lines[number % lines.length] ?? "").command);
}

const commands = process.env.COMMANDS ? commandsIn(process.env.COMMANDS) : usualCommands(COMMANDS);
const desktop = new Desktop();
const user = await User.withoutDesktop(desktop);
const projects = await Promise.all(
  Array.from({ length: PROJECTS }, (_, number) => workIn(user, join(user.home, `code/${number}`))),
);

async function replay(name: string, sessionLength: number): Promise<void> {
  const folder = join(user.home, "transcripts");
  writeTranscripts(user, folder, projects, commands, sessionLength);
  const bytes = readdirSync(folder).reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
  const report = JSON.parse(await user.sayso("replay", "--json", folder));
  assert.equal(report.commands, COMMANDS);
  const size = `${Math.round(bytes / 1e6)} MB, ${report.calls} calls, ${report.ask} asks`;
  const sample = (): Promise<number> => timed(() => user.sayso("replay", "--json", folder));
  await measure(`${name}: ${size}`, RUNS, sample, (COMMANDS / TARGET_A_SECOND) * 1000);
  rmSync(folder, { recursive: true });
}

printHeader(`Replay of ${COMMANDS} commands, against ${TARGET_A_SECOND} a second`);
await replay(`144 sessions in ${PROJECTS} repositories`, 150);
await replay("One session", COMMANDS);
await desktop.stop();
