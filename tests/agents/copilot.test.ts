/** Copilot CLI: the promises of every agent, and the hooks that it borrows from Claude Code. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { answer } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { REASON } from "../support/user.ts";
import { CLAUDE, COPILOT } from "./agents.ts";
import { testAgent } from "./promises.ts";
import { converse, install } from "./session.ts";

testAgent(COPILOT);

for (const hasOwnHook of [true, false]) {
  withApp(
    `Copilot CLI: a project's hook for Claude Code asks once, ${hasOwnHook ? "beside" : "without"} its own`,
    async (user) => {
      if (hasOwnHook) await install(COPILOT, user);
      await install(CLAUDE, user);
      user.write(".claude/settings.json", readFileSync(join(user.home, ".claude/settings.json"), "utf8"));
      const files = ["data/exports/a.csv", "first.txt", "second.txt"];
      files.forEach((file) => user.write(file));
      const model = await converse(COPILOT, user, {
        prompt: "sayso allow delete in data/exports",
        calls: files.map((file) => COPILOT.shell(`rm ${file}`)),
        async human() {
          await answer(desktop, "Approve", `${user.project}/data/exports`);
          await answer(desktop, "Approve", "rm first.txt");
          await answer(desktop, "Deny", "rm second.txt");
        },
      });
      assert.deepEqual(
        files.map((file) => user.has(file)),
        [false, false, true],
      );
      assert.match(model.results[2] ?? "", REASON.denied);
      await user.outcomesBecome("granted", "consented", "approved", "denied", "session-ended");
      for (const { agent } of await user.log()) assert.equal(agent, "copilot");
    },
  );
}
