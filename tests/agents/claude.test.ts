import { CLAUDE } from "./agents.ts";
import { testAgent } from "./promises.ts";

testAgent(CLAUDE);
