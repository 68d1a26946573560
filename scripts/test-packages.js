/** `npm run test:packages`: installs, upgrades and removes the .deb and the .rpm, on a throw-away view of this machine. */

import { build } from "./lib/build.js";
import { makePackages } from "./lib/packages.js";
import { requireLinux } from "./lib/run.js";
import { TO_TEST, TO_TEST_PACKAGES } from "./lib/system-packages.js";
import { runTests } from "./lib/tests.js";

requireLinux();
build([...TO_TEST, ...TO_TEST_PACKAGES]);
makePackages();
runTests(["tests/package/linux.test.ts"]);
