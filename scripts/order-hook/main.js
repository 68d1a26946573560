/**
 * `npm run order-hook`: writes `hook-client/hot.ld`, which has the linker put the code and data that ordinary calls
 * use in one place. Most of the hook's time goes to paging those in, and scattered through the binary they take
 * several times as many faults. A stale list costs only speed.
 */

import { mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { buildHook } from "../lib/build.js";
import { at, requireLinux } from "../lib/run.js";
import { installSystemPackages } from "../lib/system-packages.js";
import { linkerScript } from "./linker-script.js";
import { traceOrdinaryCalls } from "./trace.js";

const SCRIPT = at("hook-client/hot.ld");

requireLinux();
installSystemPackages([{ name: "valgrind", why: "traces the hook", probe: "command -v valgrind" }]);
const folder = mkdtempSync(join(tmpdir(), "sayso-"));
const map = join(folder, "map");
writeFileSync(SCRIPT, "");
buildHook(["-C", `link-arg=-Wl,-Map=${map}`]);
writeFileSync(SCRIPT, linkerScript(readFileSync(map, "utf8"), traceOrdinaryCalls(folder)));
rmSync(folder, { recursive: true });
// Cargo does not know that the link depends on the script.
utimesSync(at("hook-client/src/main.rs"), new Date(), new Date());
buildHook();
