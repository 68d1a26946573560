/** `npm start`: builds Sayso and raises the demo request, which starts the tray app. */

import { build, SAYSO } from "./lib/build.js";
import { run } from "./lib/run.js";

build();
run(SAYSO, ["demo"]);
console.log(`\nSayso stays in the tray. To connect your agents, run:\n  ${SAYSO} install`);
