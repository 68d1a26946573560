/** `npm run screenshots [-- dialog|window]`: pictures of the dialog and the window, light and dark, in `target/screenshots`. */

import { build } from "./lib/build.js";
import { runTool } from "./lib/npm.js";
import { requireLinux } from "./lib/run.js";
import { TO_PHOTOGRAPH, TO_TEST } from "./lib/system-packages.js";

requireLinux();
build([...TO_TEST, ...TO_PHOTOGRAPH]);
runTool("tsx", ["tests/screenshots/linux.ts", ...process.argv.slice(2)]);
