/**
 * What `.ci/run` runs: every check, on a new machine with two cores. Downloads go on beside compiling, and the builds
 * for other systems take only the time that the rest leaves, which is mostly while the tests wait.
 *
 * Each step is a process of its own, `node scripts/ci.js STEP`, whose output is printed in one piece when it ends.
 */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { constants, setPriority } from "node:os";

import { build, buildHook, buildWindow } from "./lib/build.js";
import * as cross from "./lib/cross.js";
import { installNodePackages } from "./lib/npm.js";
import { at, fail, requireLinux, run } from "./lib/run.js";
import * as system from "./lib/system-packages.js";

/**
 * @typedef {object} Step
 * @property {() => unknown} work
 * @property {string[]} [needs] Earlier steps that must have passed.
 * @property {string[]} [after] Earlier steps that must have ended, so that no two sets of tests run at once.
 * @property {boolean} [yields] Whether it gives way to all others. Tests have time budgets, so they never do.
 */

/** @type {(script: string) => () => void} */
const npm = (script) => () => run("npm", ["run", script]);

/** All at once, since only one `apt-get` can run at a time. */
const SYSTEM_PACKAGES = [
  system.TO_BUILD,
  system.TO_TEST,
  system.TO_ISOLATE,
  system.TO_TEST_PACKAGES,
  system.TO_LINT,
  system.TO_CROSS_COMPILE,
  system.TO_RUN_WINDOWS,
].flat();

/** @type {Record<string, Step>} */
const STEPS = {
  hook: { work: () => buildHook() },
  "system packages": { work: () => system.installSystemPackages(SYSTEM_PACKAGES) },
  "npm packages": { work: () => [".", "ui", "packaging"].forEach((folder) => installNodePackages(folder)) },
  window: { work: buildWindow, needs: ["npm packages"] },
  toolchain: {
    work: () => [cross.downloadToolchain(), cross.downloadLinter("actionlint"), cross.downloadLinter("cargo-deny")],
  },
  agents: { work: () => installNodePackages("tests/agents"), after: ["npm packages"], yields: true },
  app: { work: () => build(), needs: ["hook", "system packages", "window"] },
  "Windows build": {
    work: () => [cross.buildForWindows(), cross.installWinePrefix()],
    needs: ["system packages", "window", "toolchain"],
    yields: true,
  },
  test: { work: npm("test"), needs: ["app"] },
  "test:agents": { work: npm("test:agents"), needs: ["app", "agents"], after: ["test"] },
  "test:packages": { work: npm("test:packages"), needs: ["app"], after: ["test", "test:agents"] },
  "test:windows": {
    work: npm("test:windows"),
    needs: ["Windows build"],
    after: ["test", "test:agents", "test:packages"],
  },
  lint: {
    work: npm("lint"),
    needs: ["system packages", "window", "toolchain"],
    after: ["Windows build"],
    yields: true,
  },
};

/** @type {Map<string, Promise<{ passed: boolean, line: string }>>} */
const results = new Map();

/**
 * @param {number} milliseconds
 * @returns {string} Minutes and seconds.
 */
function clock(milliseconds) {
  return new Date(milliseconds).toISOString().slice(14, 19);
}

/**
 * Runs a step once its turn has come.
 * @param {string} name
 * @param {Step} step
 * @returns {Promise<{ passed: boolean, line: string }>}
 */
async function take(name, { needs = [], after = [] }) {
  const before = await Promise.all([...needs, ...after].map((earlier) => results.get(earlier)));
  if (!before.slice(0, needs.length).every((result) => result?.passed)) {
    return { passed: false, line: `not run  ${name}` };
  }
  const [start, log] = [performance.now(), at("target/ci", `${name}.log`)];
  console.log(`=== ${clock(start)} started ${name}`);
  const output = openSync(log, "w");
  const [code] = await once(
    spawn(process.execPath, [at("scripts/ci.js"), name], { stdio: [0, output, output] }),
    "exit",
  );
  closeSync(output);
  const times = `took ${clock(performance.now() - start)}, from ${clock(start)} to ${clock(performance.now())}`;
  const line = `${code === 0 ? "passed" : "FAILED"}   ${name.padEnd(16)} ${times}`;
  console.log(`=== output of ${name}\n${readFileSync(log, "utf8")}=== ${line}`);
  return { passed: code === 0, line };
}

requireLinux();
const [only] = process.argv.slice(2);
if (only) {
  const { work, yields } = STEPS[only] ?? fail(`The steps are: ${Object.keys(STEPS).join(", ")}.`);
  if (yields) setPriority(constants.priority.PRIORITY_LOW);
  work();
} else {
  mkdirSync(at("target/ci"), { recursive: true });
  system.installSystemPackages(system.TO_COMPILE);
  for (const [name, step] of Object.entries(STEPS)) results.set(name, take(name, step));
  const ended = await Promise.all(results.values());
  console.log(`\n${ended.map(({ line }) => line).join("\n")}\nAll of it took ${clock(performance.now())}.`);
  process.exitCode = ended.every(({ passed }) => passed) ? 0 : 1;
}
