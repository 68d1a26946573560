/** Claude Code keeps the promises of every agent. */

import { CLAUDE } from "./agents.ts";
import { testAgent } from "./promises.ts";

testAgent(CLAUDE);
