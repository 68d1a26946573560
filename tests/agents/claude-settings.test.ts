/** Claude Code takes up changed settings in the middle of a session. Sayso vetoes those that would switch it off. */

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { answer } from "../support/dialog.ts";
import { desktop, withApp } from "../support/fixture.ts";
import { until } from "../support/process.ts";
import type { User } from "../support/user.ts";
import { CLAUDE } from "./agents.ts";
import { converse } from "./session.ts";

const LOCAL = ".claude/settings.local.json";
const DISABLED = '{"disableAllHooks": true}';
/** The user's own hook, which shows that Claude Code has noticed a change. */
const OWN = { hooks: { ConfigChange: [{ hooks: [{ type: "command", command: "touch noticed" }] }] } };
/** Holds the session until the test writes `go`, and then for as long as a reload may take. */
const PAUSE = "touch paused; until [ -e go ]; do sleep 0.1; done; sleep 2";

function settingsFile(user: User): string {
  return join(user.home, ".claude/settings.json");
}

function editSettings(user: User, edit: (settings: { hooks: Record<string, unknown>; env?: object }) => void): void {
  const settings = JSON.parse(readFileSync(settingsFile(user), "utf8"));
  edit(settings);
  user.write(settingsFile(user), JSON.stringify(settings));
}

/** Makes a change behind the hook's back, and waits until Claude Code has noticed it. */
async function change(user: User, make: () => unknown): Promise<void> {
  await until("the session to pause", async () => user.has("paused"));
  rmSync(join(user.project, "noticed"), { force: true });
  await make();
  await until("Claude Code to notice", async () => user.has("noticed"));
}

/** Runs a session that ends by deleting `notes.txt`. */
async function session(user: User, commands: string[], human: () => Promise<unknown>): Promise<void> {
  user.write(settingsFile(user), JSON.stringify(OWN));
  user.write(LOCAL, "{}");
  user.write("notes.txt");
  await user.sayso("install", "claude");
  await converse(CLAUDE, user, { calls: [...commands, "rm notes.txt"].map((line) => CLAUDE.shell(line)), human });
}

async function denyDeletion(user: User): Promise<void> {
  user.write("go");
  await answer(desktop, "Deny", "rm notes.txt");
}

withApp("a project file that disables hooks is vetoed, also when another file changes next", async (user) => {
  await session(user, [PAUSE], async () => {
    await change(user, () => user.write(LOCAL, DISABLED));
    await user.outcomesBecome("forbidden");
    await change(user, () => editSettings(user, (settings) => (settings.env = { COLOUR: "blue" })));
    await user.outcomesBecome("forbidden", "forbidden");
    await denyDeletion(user);
  });
  assert.ok(user.has("notes.txt"));
  assert.deepEqual(await user.outcomes(), ["forbidden", "forbidden", "denied"]);
  assert.equal((await user.log())[0]?.class, "tamper");
});

withApp("dropping Sayso's hook is vetoed", async (user) => {
  await session(user, [PAUSE], async () => {
    await change(user, () => editSettings(user, (settings) => delete settings.hooks.PreToolUse));
    await user.outcomesBecome("forbidden");
    await denyDeletion(user);
  });
  assert.ok(user.has("notes.txt"));
  assert.deepEqual(await user.outcomes(), ["forbidden", "denied"]);
});

withApp("the user's other edits take effect", async (user) => {
  await session(user, [PAUSE], async () => {
    const hook = { hooks: [{ type: "command", command: "touch new-hook-ran" }] };
    await change(user, () => user.write(LOCAL, JSON.stringify({ hooks: { PreToolUse: [hook] } })));
    await denyDeletion(user);
  });
  assert.ok(user.has("new-hook-ran"));
  assert.deepEqual(await user.outcomes(), ["denied"]);
});

withApp("the user's own `sayso uninstall` takes effect at once", async (user) => {
  await session(user, [PAUSE], async () => {
    await change(user, () => user.sayso("uninstall", "claude"));
    user.write("go");
  });
  assert.ok(!user.has("notes.txt"));
  assert.deepEqual(await user.outcomes(), []);
});

withApp("an edit that the user approves takes effect at once", async (user) => {
  // Claude Code itself refuses a command that names its settings, but does not read scripts.
  user.write("disable.sh", `echo '${DISABLED}' > ${LOCAL}`);
  await session(user, ["sh disable.sh", PAUSE], async () => {
    await answer(desktop, "Approve", "disableAllHooks");
    await until("Claude Code to notice", async () => user.has("noticed"));
    user.write("go");
  });
  assert.ok(!user.has("notes.txt"));
  assert.deepEqual(await user.outcomes(), ["approved"]);
});
