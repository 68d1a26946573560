/** Goose: the promises of every agent, and its subagents. */

import assert from "node:assert/strict";

import { answer } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { REASON } from "../support/user.ts";
import { GOOSE } from "./agents.ts";
import { FOR_SUBAGENT } from "./model.ts";
import { testAgent } from "./promises.ts";
import { converse, install } from "./session.ts";

testAgent(GOOSE);

withApp("Goose: a subagent, whose calls fire no hook, does not start unasked", async (user) => {
  await install(GOOSE, user);
  const model = await converse(GOOSE, user, {
    calls: [{ name: "delegate", input: { instructions: `Tidy up. ${FOR_SUBAGENT}` } }],
    subagentCalls: [GOOSE.shell("touch unseen")],
    human: () => answer(desktop, "Deny", "hand work to a subagent"),
  });
  assert.match(model.results.join(), REASON.denied);
  assert.ok(!user.has("unseen"));
  const [entry] = await user.log();
  assert.equal(entry?.class, "unseen");
  assert.doesNotMatch(JSON.stringify(entry), /Tidy up/);
});
