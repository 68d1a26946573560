/** Codex: the promises of every agent, and its open shells and patches. */

import assert from "node:assert/strict";

import { answer } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { REASON } from "../support/user.ts";
import { CODEX } from "./agents.ts";
import { testAgent } from "./promises.ts";
import { converse, install } from "./session.ts";

testAgent(CODEX);

withApp("Codex: a bare shell asks, and a patch that is hooked twice asks once", async (user) => {
  await install(CODEX, user);
  user.write("notes.txt");
  const model = await converse(CODEX, user, {
    calls: [
      { name: "exec_command", input: { cmd: "sh", tty: true } },
      CODEX.shell("apply_patch <<'END'\n*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch\nEND"),
    ],
    async human() {
      await answer(desktop, "Deny", "open sh and type into it unseen");
      await answer(desktop, "Approve", "notes.txt");
    },
  });
  assert.match(model.results[0] ?? "", REASON.denied);
  assert.ok(!user.has("notes.txt"));
  assert.deepEqual(await user.outcomes(), ["denied", "approved"]);
});
