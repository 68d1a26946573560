/** Qwen Code keeps the promises of every agent. */

import { QWEN } from "./agents.ts";
import { testAgent } from "./promises.ts";

testAgent(QWEN);
