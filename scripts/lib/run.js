/** Finds files and runs programs, from the repository's root. A failure ends the script. */

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const IS_LINUX = process.platform === "linux";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** @typedef {Pick<import("node:child_process").SpawnSyncOptions, "cwd" | "env" | "shell">} Options `env` is added to the script's own. */

/**
 * @param {...string} parts
 * @returns {string} The absolute path of a file in the repository.
 */
export function at(...parts) {
  return join(ROOT, ...parts);
}

/**
 * @param {string} folder
 * @param {string} suffix
 * @returns {string[]} The folder's files whose names end so.
 */
export function filesIn(folder, suffix) {
  const names = readdirSync(at(folder)).filter((name) => name.endsWith(suffix));
  return names.toSorted().map((name) => at(folder, name));
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Ends a script that works only on Linux, anywhere else.
 * @returns {void}
 */
export function requireLinux() {
  if (!IS_LINUX) fail("This script works only on Linux.");
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 * @returns {void}
 */
export function run(program, args, options) {
  finish(program, args, "inherit", options);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} What it printed.
 */
export function read(program, args) {
  return finish(program, args, "pipe");
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {"inherit" | "pipe"} output
 * @param {Options} [options]
 * @returns {string}
 */
function finish(program, args, output, options) {
  const { error, status, stdout } = spawnSync(program, args, {
    cwd: ROOT,
    ...options,
    env: { ...process.env, ...options?.env },
    stdio: ["inherit", output, "inherit"],
    encoding: "utf8",
  });
  if (error) fail(`cannot run \`${program}\`: ${error.message}`);
  if (status !== 0) fail(`\`${[program, ...args].join(" ")}\` failed`);
  return stdout;
}

/**
 * @param {string} line A fixed shell line.
 * @returns {boolean} Whether it exits 0. Its output is dropped.
 */
export function succeeds(line) {
  return spawnSync(line, { shell: true, stdio: "ignore" }).status === 0;
}

/**
 * @param {string} output
 * @param {string[]} inputs Files and folders.
 * @returns {boolean} Whether `output` is missing, or older than anything in `inputs`.
 */
export function isStale(output, inputs) {
  return !existsSync(output) || inputs.some((input) => lastChange(input) > statSync(output).mtimeMs);
}

/**
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(path);
  const children = stats.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats.mtimeMs, ...children.map((name) => lastChange(join(path, name))));
}
