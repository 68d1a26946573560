import { QWEN } from "./agents.ts";
import { testAgent } from "./promises.ts";

testAgent(QWEN);
