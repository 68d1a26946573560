/** `npm test`: the crates' own tests, then the release binaries on a virtual display. */

import { run } from "./lib/run.js";
import { build, runTests } from "./lib/steps.js";
import { TO_TEST } from "./lib/system-packages.js";

build(TO_TEST);
run("cargo", ["test", "--locked", "--workspace", "--exclude", "sayso-app"]);
runTests("tests/desktop");
runTests("tests/window");
