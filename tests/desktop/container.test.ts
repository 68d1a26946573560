/** Agents in a container, which bubblewrap makes from the mounts that `sayso connect` prints. */

import assert from "node:assert/strict";
import { chmodSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { answer } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { AS_NOBODY, IS_ROOT } from "../support/other-user.ts";
import { run, until } from "../support/process.ts";
import type { User } from "../support/user.ts";

const SYSTEM = ["/usr", "/bin", "/lib", "/lib64"].flatMap((path) => ["--ro-bind-try", path, path]);
const ITS_OWN = "--dir /run --dir /home --tmpfs /usr/local/bin --dev /dev --proc /proc --perms 777 --dir /home/dev";
/** Root makes a user that really is another. Anyone else is renumbered, as a rootless engine does it. */
const AS_ITS_USER = IS_ROOT ? AS_NOBODY : ["--unshare-user", "--uid", "4242"];

/** Puts each event that appears in `/work` to the hook, and prints how that ended. */
const AGENT = `export HOME=/home/dev
while sleep 0.05; do
  if mv /work/event /work/taken 2>/dev/null; then sayso hook claude </work/taken 2>&1; echo "exit $?"; fi
done`;

/** Starts a container that stays up, and returns a way to have the deletion of `/work/notes.md` judged in it. */
function startContainer(user: User, printed: string): () => Promise<string> {
  const work = mkdtempSync(join(user.home, "work-"));
  chmodSync(work, 0o777);
  writeFileSync(join(work, "notes.md"), "the only copy\n");
  const listed: string[] = JSON.parse(/"mounts": (\[[^\]]*\])/.exec(printed)?.[1] ?? "");
  const options = [...SYSTEM, ...ITS_OWN.split(" "), "--unshare-pid", "--die-with-parent", "--bind", work, "/work"];
  for (const mount of listed) {
    options.push("--ro-bind", ...(/^type=bind,source=(.*),target=(.*),readonly$/.exec(mount)?.slice(1) ?? []));
  }
  const container = user.launch("bwrap", [...options, ...AS_ITS_USER, "sh", "-c", AGENT]);

  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "rm notes.md" } };
  return async () => {
    container.stdout = "";
    writeFileSync(join(work, "next"), JSON.stringify({ ...call, session_id: "1", cwd: "/work" }), { mode: 0o644 });
    renameSync(join(work, "next"), join(work, "event"));
    await until("the hook to end", () => /exit \d+\n$/.test(container.stdout) || !container.running);
    return container.stdout + container.stderr;
  };
}

async function approve(hook: Promise<string>): Promise<void> {
  await answer(desktop, "Approve", "Claude Code on container shop wants to delete");
  assert.match(await hook, /"allow".*\nexit 0\n$/);
}

const LINK_DOWN = /the link to the desktop is down[^]*exit 2\n$/;

withApp("a container's user asks through the mount, across a restart and until it is forgotten", async (user, app) => {
  const hook = startContainer(user, await user.sayso("connect", "--container", "shop"));
  await approve(hook());

  await app.stop();
  assert.match(await hook(), LINK_DOWN);
  await user.startApp();
  await approve(hook());

  await user.sayso("connect", "--container", "shop", "--forget");
  assert.match(await hook(), LINK_DOWN);
  const history = (await user.log()).map(({ outcome, host }) => `${outcome} on ${host}`);
  assert.deepEqual(history, ["approved on container shop", "approved on container shop"]);
});

withoutApp("the printed command hands over a folder of any name as one field of one word", async (user) => {
  user.env.SAYSO_HOME = join(user.home, `it's "mine", $HOME`);
  await user.startApp();
  const [command] = /docker run[^]*IMAGE/.exec(await user.sayso("connect", "--container", "shop")) ?? [];
  const words = (await run("sh", ["-c", `printf '%s\\n' ${command}`], user)).split("\n");
  const source = `"source=${user.home}/it's ""mine"", $HOME/containers/shop"`;
  assert.deepEqual(words.slice(2, 4), ["--mount", `type=bind,${source},target=/run/sayso,readonly`]);
});
