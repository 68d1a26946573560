import { GEMINI } from "./agents.ts";
import { testAgent } from "./promises.ts";

testAgent(GEMINI);
