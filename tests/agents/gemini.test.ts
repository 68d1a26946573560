/** Gemini CLI keeps the promises of every agent. */

import { GEMINI } from "./agents.ts";
import { testAgent } from "./promises.ts";

testAgent(GEMINI);
