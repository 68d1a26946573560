/** OpenCode: the promises of every agent, and what Sayso's plugin does in place of a hook. */

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";

import { answer, dialogGone, dialogId } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { until } from "../support/process.ts";
import { OPENCODE } from "./agents.ts";
import { FOR_SUBAGENT, Model } from "./model.ts";
import { testAgent } from "./promises.ts";
import { converse, install, launch } from "./session.ts";

testAgent(OPENCODE);

for (const flags of [[], ["--fail-open"]]) {
  const runs = flags.length > 0;
  withApp(`OpenCode: without its hook a call ${runs ? "runs under --fail-open" : "is refused"}`, async (user) => {
    await install(OPENCODE, user, ...flags);
    rmSync(join(user.home, ".sayso/bin/sayso"));
    const model = await converse(OPENCODE, user, { calls: [OPENCODE.shell("touch ran")] });
    assert.equal(user.has("ran"), runs);
    assert.equal(/its hook did not answer/.test(model.results.join()), !runs);
  });
}

withApp("OpenCode: a subagent has its parent's grant, and its own prompt asks for none", async (user) => {
  await install(OPENCODE, user);
  user.write("data/exports/a.csv");
  const prompt = `sayso allow delete in data\n${FOR_SUBAGENT}`;
  await converse(OPENCODE, user, {
    prompt: "sayso allow delete in data/exports",
    calls: [{ name: "task", input: { description: "Tidy", prompt, subagent_type: "general" } }],
    subagentCalls: [OPENCODE.shell("rm data/exports/a.csv")],
    human: () => answer(desktop, "Approve", `${user.project}/data/exports`),
  });
  assert.ok(!user.has("data/exports/a.csv"));
  await user.outcomesBecome("granted", "consented", "session-ended");
});

withApp("OpenCode: cancelling the turn closes the dialog", async (user) => {
  await install(OPENCODE, user);
  user.write("notes.txt");
  const model = await Model.start([OPENCODE.shell("rm notes.txt")]);
  try {
    // Its terminal interface cancels through this same request.
    const server = launch(OPENCODE, user, model, ["serve", "--hostname", "127.0.0.1", "--port", "0"]);
    const [url] = await until("OpenCode to listen", () => server.stdout.match(/http:\S+(?=\n)/));
    const post = (path: string, body = {}) =>
      fetch(url + path, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
    const { id } = (await (await post("/session")).json()) as { id: string };
    await post(`/session/${id}/prompt_async`, { parts: [{ type: "text", text: "Tidy up." }] });
    await dialogId(desktop);
    await post(`/session/${id}/abort`);
    await dialogGone(desktop);
    await user.outcomesBecome("cancelled");
    assert.ok(user.has("notes.txt"));
  } finally {
    model.stop();
  }
});
