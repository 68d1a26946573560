/** The hook tells one profile from another by the agent's variable, so each agent must hand that on. */

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";

import { withoutApp } from "../support/fixture.ts";
import { CLAUDE, CODEX, COPILOT, GEMINI, GOOSE, OPENCODE, QWEN } from "./agents.ts";
import { converse, install } from "./session.ts";

for (const [agent, variable, usual] of [
  [CLAUDE, "CLAUDE_CONFIG_DIR", ".claude"],
  [GOOSE, "GOOSE_PATH_ROOT", "."],
  [CODEX, "CODEX_HOME", ".codex"],
  [GEMINI, "GEMINI_CLI_HOME", "."],
  [COPILOT, "COPILOT_HOME", ".copilot"],
  [QWEN, "QWEN_HOME", ".qwen"],
  [OPENCODE, "XDG_CONFIG_HOME", ".config"],
] as const) {
  withoutApp(`${agent.name}: a call under ${variable} counts for that profile`, async (user) => {
    // A link makes a second profile with the settings of the first.
    mkdirSync(join(user.home, usual), { recursive: true });
    symlinkSync(usual, join(user.home, "work"));
    user.env[variable] = join(user.home, "work");
    await install(agent, user);
    await converse(agent, user, { calls: [agent.shell("pwd")] });
    const [receipt] = readdirSync(join(user.home, ".sayso/installs")).filter((name) => name.endsWith(".json"));
    assert.deepEqual(
      readdirSync(join(user.home, ".sayso/calls")).map((mark) => `${mark}.json`),
      [receipt],
    );
  });
}
