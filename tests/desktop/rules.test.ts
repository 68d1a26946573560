/** Rule files, with the real dialog. The organisation's is put in place in a mount namespace. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { answer, findAwakeDialog, texts } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import type { Process } from "../support/process.ts";
import { assertApproved, assertRefused, SAYSO, SAYSO_APP, type User } from "../support/user.ts";

const example = (name: string) => fileURLToPath(new URL(`../../docs/examples/${name}.toml`, import.meta.url));

function inOrganisation(user: User, command: string[], input?: string): Process {
  const kept = ["/etc/fonts", "/etc/passwd", "/etc/machine-id", "/etc/ld.so.cache", "/etc/alternatives"];
  const etc = ["--tmpfs", "/etc", ...kept.flatMap((path) => ["--ro-bind-try", path, path])];
  const file = ["--ro-bind", example("organisation"), "/etc/sayso/config.toml"];
  return user.launch("bwrap", ["--dev-bind", "/", "/", ...etc, ...file, "--die-with-parent", ...command], input);
}

withApp("the dialog shows a script as the class that a rule gave it, and no rule that is on trial", async (user) => {
  const trial = "[[rule]]\nid = 'on-trial'\nrun = 'npx'\neffect = 'record'\n";
  user.write(join(user.home, ".sayso/config.toml"), readFileSync(example("posting-asks"), "utf8") + trial);
  const hook = user.hook("npx tsx scripts/publish.ts launch 'We are live'");
  const shown = texts(await findAwakeDialog(desktop)).join("\n");
  assert.match(shown, /Claude Code wants to run publish\.ts\n[^]*Message\nWe are live/);
  await answer(desktop, "Approve");
  await assertApproved(hook);
  assert.match(await user.sayso("log", "--rule", "on-trial"), /approved +claude +send/);
});

withoutApp("an organisation's file forbids a cluster and limits grants, whatever the user's says", async (user) => {
  const loosening = "grants.longest = '12h'\n[[rule]]\nid = 'all'\nrun = '*'\neffect = 'pass'\n";
  user.write(join(user.home, ".sayso/config.toml"), loosening);
  inOrganisation(user, [SAYSO_APP, "--hidden"]);
  await user.appAnswers();

  const call = { hook_event_name: "PreToolUse", session_id: "1", cwd: user.project, tool_name: "Bash" };
  const input = JSON.stringify({ ...call, tool_input: { command: "kubectl --context prod-eu get pods" } });
  await assertRefused(inOrganisation(user, [SAYSO, "hook", "claude"], input), /Use the staging cluster/);

  const barred = await user.launch(SAYSO, ["allow", "database", "on", "shop"]).exit;
  assert.match(barred.stderr, /forbids grants for `database`/);
  const allowing = user.launch(SAYSO, ["allow", "delete", "for", "8h"]);
  await answer(desktop, "Approve", "1 hour after you approve");
  assert.equal((await allowing.exit).code, 0);
});
