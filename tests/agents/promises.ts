/** What must hold of every agent, once `sayso install` has set it up. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { answer, findAwakeDialog } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { until } from "../support/process.ts";
import { REASON } from "../support/user.ts";
import type { Agent } from "./agents.ts";
import { converse, install } from "./session.ts";

const RULE = `[[rule]]
id = "no-sudo"
run = "sudo"
effect = "deny"
remedy = "Leave that to the caretaker."
`;

export function testAgent(agent: Agent): void {
  withApp(`${agent.name}: an ordinary command runs unasked, and the model knows the user's rules`, async (user) => {
    await install(agent, user);
    user.write("notes.txt");
    user.write(join(user.home, ".sayso/config.toml"), RULE);
    const model = await converse(agent, user, { calls: [agent.shell("cp notes.txt copy.txt")] });
    // Qwen Code now and then loses what a quick command prints, so the proof is on disk.
    assert.equal(readFileSync(join(user.project, "copy.txt"), "utf8"), "the only copy\n");
    assert.equal(model.heard.includes("Leave that to the caretaker."), agent.takesContext);
    assert.deepEqual(await user.log(), []);
  });

  withApp(`${agent.name}: Approve releases one run, Deny stops the next, and the model hears why`, async (user) => {
    await install(agent, user);
    ["notes/a.txt", "credentials.json"].forEach((file) => user.write(file));
    // The second half counts the runs, and is unreadable, so the command is Tier 0 even once the file has gone.
    user.write("notes/step", [..."echo run >> ../runs.log"].toReversed().join(""));
    const clear = agent.shell("rm a.txt; rev step | sh", join(user.project, "notes"));
    const model = await converse(agent, user, {
      calls: [clear, clear, ...agent.replace(join(user.project, "credentials.json"))],
      async human() {
        await findAwakeDialog(desktop, `${agent.name} wants to delete`);
        assert.ok(!user.has("runs.log"));
        await answer(desktop, "Approve");
        await until("the first run", () => user.has("runs.log"));
        await answer(desktop, "Deny", `${agent.name} wants to run code`);
        await user.outcomesBecome("approved", "denied");
        await answer(desktop, "Deny", `${agent.name} wants to overwrite`);
      },
    });
    const read = (file: string) => readFileSync(join(user.project, file), "utf8");
    assert.deepEqual([read("runs.log"), read("credentials.json")], ["run\n", "the only copy\n"]);
    assert.ok(!user.has("notes/a.txt"));
    for (const result of [model.results[1], model.results.at(-1)]) assert.match(result ?? "", REASON.denied);
    assert.deepEqual(await user.outcomes(), ["approved", "denied", "denied"]);
  });

  withApp(`${agent.name}: after a directive and one click, only a delete outside the folder asks`, async (user) => {
    await install(agent, user);
    // The rule gives the session a briefing, which must not hide the directive.
    user.write(join(user.home, ".sayso/config.toml"), RULE);
    const files = ["data/exports/a.csv", "data/exports-old/a.csv"];
    files.forEach((file) => user.write(file));
    const model = await converse(agent, user, {
      prompt: "sayso allow delete in data/exports for 20m\nClear out the exports.",
      calls: files.map((file) => agent.shell(`rm ${file}`)),
      async human() {
        await answer(desktop, "Approve", `${user.project}/data/exports`);
        await answer(desktop, "Deny", "rm data/exports-old/a.csv");
      },
    });
    assert.deepEqual(
      files.map((file) => user.has(file)),
      [false, true],
    );
    assert.equal(/this session: delete in \S*exports, until/.test(model.heard), agent.takesContext);
    const ending = agent.endsHeadlessSessions === false ? [] : ["session-ended"];
    await user.outcomesBecome("granted", "consented", "denied", ...ending);
  });
}
