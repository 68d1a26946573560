/** The steps that the npm scripts share. Each does nothing when its work is already done. */

import { readdirSync } from "node:fs";

import { at, fail, isStale, run, succeeds } from "./run.js";
import { installSystemPackages, TO_BUILD } from "./system-packages.js";

const RELEASE = ["--release", "--locked", "--target-dir", at("target")];

/** A program that needs no loader and no relocations starts sooner, and the hook starts for every tool call. */
const STATIC = ["-C", "target-feature=+crt-static", "-C", "relocation-model=static"];

/**
 * Installs the locked npm packages of the repository's root, or of a folder in it.
 * @param {string} [folder]
 * @returns {void}
 */
export function installNodePackages(folder = ".") {
  if (isStale(at(folder, "node_modules/.package-lock.json"), [at(folder, "package-lock.json")])) {
    run("npm", ["ci", "--prefix", at(folder), "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  }
}

/**
 * Runs a program from the root's npm packages.
 * @param {string} name
 * @param {string[]} args
 * @param {string[]} [wrapper] A command that runs the words after it.
 * @returns {void}
 */
export function runTool(name, args, wrapper = []) {
  installNodePackages();
  const [program = "", ...rest] = [...wrapper, at("node_modules/.bin", name), ...args];
  run(program, rest);
}

/**
 * Leaves `sayso` and `sayso-app` in `target/release`.
 * @param {import("./system-packages.js").Need[]} [alsoNeeded] Installed together with what the build needs.
 * @returns {void}
 */
export function build(alsoNeeded = []) {
  if (!succeeds("cargo --version")) fail("Sayso is built with Rust: install it from https://rustup.rs first.");
  installSystemPackages([...TO_BUILD, ...alsoNeeded]);
  // Rewriting the window's files would have Cargo rebuild the app.
  const sources = ["ui/index.html", "ui/src", "icons", "package-lock.json"].map((path) => at(path));
  if (isStale(at("ui/dist/index.html"), sources)) runTool("vite", ["build", "ui", "--assetsInlineLimit=0"]);

  buildHook();
  run("cargo", ["build", ...RELEASE, "--package", "sayso-app"]);
}

/**
 * Leaves `sayso` in `target/release`, with the code of ordinary calls in one place.
 * @param {string[]} [flags] More flags for the compiler.
 * @returns {void}
 */
export function buildHook(flags = []) {
  const ordered = ["-C", `link-arg=-T${at("hook-client/hot.ld")}`];
  run("cargo", ["rustc", ...RELEASE, "--package", "sayso", "--bin", "sayso", "--", ...STATIC, ...ordered, ...flags]);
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
 * Runs a folder's TypeScript tests, two files at a time. The script's own arguments go to Node's test runner.
 * @param {string} folder
 * @param {string[]} [wrapper] A command that runs the words after it.
 * @returns {void}
 */
export function runTests(folder, wrapper) {
  const options = ["--test", "--test-reporter=spec", "--test-concurrency=2", ...process.argv.slice(2)];
  runTool("tsx", [...options, ...filesIn(folder, ".test.ts")], wrapper);
}
