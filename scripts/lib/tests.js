/** Finds and runs the tests that are written in TypeScript. */

import { runTool } from "./npm.js";
import { filesIn } from "./run.js";

/**
 * Runs TypeScript tests, two files at a time. The script's own arguments go to Node's test runner.
 * @param {string[]} files
 * @param {Parameters<typeof runTool>[2]} [options]
 * @returns {void}
 */
export function runTests(files, options) {
  const flags = ["--test", "--test-reporter=spec", "--test-concurrency=2", ...process.argv.slice(2)];
  runTool("tsx", [...flags, ...files], options);
}

/**
 * @param {string} folder
 * @returns {string[]} The folder's TypeScript tests.
 */
export function testsIn(folder) {
  return filesIn(folder, ".test.ts");
}
