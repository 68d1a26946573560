/** `npm test`: the crates' own tests, then on Linux the manual, and the release binaries on a virtual display. */

import { run } from "./lib/run.js";
import { build, IS_LINUX, runTests, testsIn } from "./lib/steps.js";
import { TO_TEST } from "./lib/system-packages.js";

build(TO_TEST);
run("cargo", ["test", "--locked", "--workspace", "--exclude", "sayso-app"]);
if (IS_LINUX) runTests(["tests/docs", "tests/desktop", "tests/window"].flatMap(testsIn));
else console.log("The dialog and the window are tested on Linux alone, since their tests need a virtual display.");
