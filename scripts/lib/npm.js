/** The programs that come from npm. Each is installed when it is first needed. */

import { readFileSync } from "node:fs";

import { at, isStale, run } from "./run.js";

/** Each program from npm: the folder whose lock file has it, and its package. */
const TOOLS = {
  oxlint: { folder: ".", from: "oxlint" },
  prettier: { folder: ".", from: "prettier" },
  tauri: { folder: "packaging", from: "@tauri-apps/cli" },
  tsc: { folder: ".", from: "typescript" },
  tsx: { folder: ".", from: "tsx" },
  vite: { folder: "ui", from: "vite" },
};

/**
 * Installs the locked npm packages of a folder.
 * @param {string} folder
 * @returns {void}
 */
export function installNodePackages(folder) {
  if (isStale(at(folder, "node_modules/.package-lock.json"), [at(folder, "package-lock.json")])) {
    // On Windows npm is a batch file, which only a shell can run.
    run("npm ci --prefix . --include=dev --ignore-scripts --no-audit --no-fund", [], { cwd: at(folder), shell: true });
  }
}

/**
 * Runs a program from npm. Node is given its script, as the launchers in `.bin` differ between systems.
 * @param {keyof typeof TOOLS} name
 * @param {string[]} args
 * @param {import("./run.js").Options & { wrapper?: string[] }} [options] `wrapper` runs the words after it.
 * @returns {void}
 */
export function runTool(name, args, { wrapper = [], ...options } = {}) {
  const { folder, from } = TOOLS[name];
  installNodePackages(folder);
  const { bin } = JSON.parse(readFileSync(at(folder, "node_modules", from, "package.json"), "utf8"));
  const script = at(folder, "node_modules", from, typeof bin === "string" ? bin : bin[name]);
  const [program = "", ...rest] = [...wrapper, process.execPath, script, ...args];
  run(program, rest, options);
}
