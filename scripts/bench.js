/** `npm run bench [-- NAME…]`: runs each `tests/bench/*.bench.*`, or those whose names hold a NAME. */

import { basename } from "node:path";

import { build, SAYSO } from "./lib/build.js";
import { runTool } from "./lib/npm.js";
import { fail, filesIn, requireLinux, run } from "./lib/run.js";
import { TO_TEST } from "./lib/system-packages.js";

const names = process.argv.slice(2);
const chosen = [...filesIn("tests/bench", ".bench.rs"), ...filesIn("tests/bench", ".bench.ts")].filter(
  (file) => names.length === 0 || names.some((name) => basename(file).includes(name)),
);
if (chosen.length === 0) fail(`no benchmark in tests/bench is called ${names.join(" or ")}`);

requireLinux();
build(TO_TEST);
for (const file of chosen) {
  // Node takes longer to start a process than the hook takes to run, so the hook is timed from Rust.
  const name = basename(file, ".bench.rs");
  // The store is timed inside its benchmark, which must therefore be optimised.
  const from = name === "history" ? ["--release", "--package", "sayso-store"] : ["--package", "sayso"];
  const example = ["run", "--quiet", "--locked", ...from, "--example", name];
  if (file.endsWith(".rs")) run("cargo", [...example, "--", SAYSO]);
  else runTool("tsx", [file]);
}
