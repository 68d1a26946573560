/** Finds the addresses that the hook touches on ordinary calls. Each call is only ever its input. */

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { SAYSO } from "../lib/build.js";
import { at, filesIn } from "../lib/run.js";

/** @typedef {Float64Array} Trace The addresses that one call ran, read or wrote, sorted. */

const PAYLOADS = at("crates/agents/tests/payloads");
/** The home folder in the captured payloads. */
const CAPTURED_HOME = "/home/dev";
/** Of the captured payloads, those that each turn of an agent has. */
const USUAL_EVENTS = ["read", "edit", "write", "prompt"];

/**
 * Traces ordinary calls in groups. A group whose code fewer users need comes later.
 * @param {string} folder An empty one.
 * @returns {Trace[][]}
 */
export function traceOrdinaryCalls(folder) {
  const home = makeHome(folder);
  /** @type {string[]} */
  const commands = JSON.parse(readFileSync(new URL("commands.json", import.meta.url), "utf8"));
  const everyThird = commands.filter((_, place) => place % 3 === 0);
  /** @type {(some: string[], shell: string) => Trace[]} */
  const traceCommands = (some, shell) => some.map((command) => trace(home, "claude", shellCall(command), shell));
  /** @type {(agent: string) => Trace[]} */
  const traceEvents = (agent) =>
    USUAL_EVENTS.map((event) => join(PAYLOADS, agent, `${event}.json`))
      .filter((file) => existsSync(file))
      .map((file) => trace(home, agent, readFileSync(file, "utf8"), "bash"));

  const groups = [
    traceCommands(commands, "bash"),
    traceEvents("claude"),
    // With no `SHELL`, a call may be read as Bash too.
    [...traceCommands(everyThird, "zsh"), ...traceCommands(everyThird, "")],
    readdirSync(PAYLOADS).flatMap(traceEvents),
  ];
  const examples = filesIn("docs/examples", ".toml").map((file) => readFileSync(file, "utf8"));
  writeFileSync(join(home, ".sayso/config.toml"), `wait = "90s"\n${examples.join("\n")}`);
  return [...groups, traceCommands(everyThird, "bash")];
}

/**
 * Makes a home folder with a committed project in it.
 * @param {string} folder
 * @returns {string}
 */
function makeHome(folder) {
  const home = join(folder, "home");
  const cwd = join(home, "project");
  for (const path of [".sayso/calls", "project/src"]) mkdirSync(join(home, path), { recursive: true, mode: 0o700 });
  const files = {
    "package.json": '{"scripts": {"test": "vitest run"}}',
    Makefile: "test:\n\tgo test ./...\n",
    "notes.txt": "one\n",
    "src/app.py": "print(1)\n",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const options = { cwd, env: { HOME: home, PATH: process.env["PATH"] } };
  const author = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
  for (const step of ["init -qb main", "add -A", "commit -qm Start"]) {
    execFileSync("git", [...author, ...step.split(" ")], options);
  }
  return home;
}

/**
 * @param {string} command
 * @returns {string} Claude Code's captured call, with this command.
 */
function shellCall(command) {
  const call = JSON.parse(readFileSync(join(PAYLOADS, "claude/shell.json"), "utf8"));
  return JSON.stringify({ ...call, tool_input: { ...call.tool_input, command, timeout: 5, run_in_background: false } });
}

/**
 * @param {string} home
 * @param {string} agent
 * @param {string} payload
 * @param {string} shell The user's, or nothing.
 * @returns {Trace} Empty if the call is held, as some are under the examples' rules.
 */
function trace(home, agent, payload, shell) {
  const log = join(home, "../trace");
  const flags = ["--tool=lackey", "--trace-mem=yes", "--basic-counts=no", "--child-silent-after-fork=yes"];
  const { status } = spawnSync("valgrind", [...flags, `--log-file=${log}`, SAYSO, "hook", agent], {
    input: payload.replaceAll(CAPTURED_HOME, home),
    env: { HOME: home, PATH: process.env["PATH"], ...(shell && { SHELL: shell }) },
  });
  const addresses = new Set(status === 0 ? readFileSync(log, "utf8").match(/[0-9a-f]{8,}(?=,)/g) : []);
  return Float64Array.from(addresses, (address) => Number(`0x${address}`)).toSorted();
}
