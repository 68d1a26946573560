/** All the agents wait out the same minute. The file's name starts it first. */

import assert from "node:assert/strict";

import { withApp } from "../support/fixture.ts";
import { REASON } from "../support/user.ts";
import { AGENTS } from "./agents.ts";
import { converse, install } from "./session.ts";

withApp("silence refuses before any agent's own timeout, and each model hears why", async (user) => {
  for (const agent of AGENTS) await install(agent, user);
  const waits = AGENTS.map(async (agent) => {
    const file = `${agent.id}.txt`;
    user.write(file);
    const model = await converse(agent, user, { calls: [agent.shell(`rm ${file}`)] });
    assert.match(model.results.join(), REASON.timedOut, agent.name);
    assert.ok(user.has(file), agent.name);
  });
  await Promise.all(waits);
  const log = (await user.log()).map(({ agent, outcome }) => `${agent} ${outcome}`);
  assert.deepEqual(log.toSorted(), AGENTS.map(({ id }) => `${id} timed-out`).toSorted());
});
