/** `npm run test:from-git`: installs the last commit with `npx`, on a throw-away view of this machine. */

import { build } from "./lib/build.js";
import { requireLinux } from "./lib/run.js";
import { TO_TEST, TO_TEST_PACKAGES } from "./lib/system-packages.js";
import { runTests } from "./lib/tests.js";

requireLinux();
// The test borrows this build's compiled dependencies.
build([...TO_TEST, ...TO_TEST_PACKAGES]);
runTests(["tests/package/from-git.test.ts"]);
