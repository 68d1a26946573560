/** `npm test`: the crates' own tests, then on Linux the manual, and the release binaries on a virtual display. */

import { build } from "./lib/build.js";
import { IS_LINUX, run } from "./lib/run.js";
import { TO_TEST } from "./lib/system-packages.js";
import { runTests, testsIn } from "./lib/tests.js";

build(TO_TEST);
run("cargo", ["test", "--locked", "--workspace", "--exclude", "sayso-app"]);
if (IS_LINUX) runTests(["tests/docs", "tests/desktop", "tests/window"].flatMap(testsIn));
else console.log("The dialog and the window are tested on Linux alone, since their tests need a virtual display.");
