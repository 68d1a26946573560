/** Agents on an SSH host, through a real `sshd` on loopback. */

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { answer, assertAsks, dialogGone, dialogId, findAwakeDialog, texts } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { type Process, until } from "../support/process.ts";
import { says, type Setup, SshHost } from "../support/ssh.ts";
import { closeMenu, findInMenu, startTray } from "../support/tray.ts";
import { assertApproved, assertPasses, assertRefused, REASON, SAYSO, SHORT_LIMIT, type User } from "../support/user.ts";

/** A hook that sat out its wait would say instead that nobody answered. */
const LINK_DOWN = /nobody could be asked, because the link to the desktop is down: run `sayso connect`/;
const DELETING_A = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "rm a.csv" } };

async function onHost(setup: Setup, body: (host: SshHost) => Promise<void>): Promise<void> {
  const host = await SshHost.start(desktop, setup);
  await body(host).finally(() => host.stop());
}

async function approveOn(name: string, hook: Process): Promise<void> {
  await answer(desktop, "Approve", `Claude Code on ${name} wants to delete`);
  await assertApproved(hook);
}

async function assertGranted(allow: Process, words: string): Promise<void> {
  await answer(desktop, "Approve", words);
  assert.equal((await allow.exit).code, 0);
}

async function assertFails(connect: Process, why: RegExp): Promise<void> {
  const { code, stdout, stderr } = await connect.exit;
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" }, stderr);
  assert.match(stderr, why);
}

function sockets(host: SshHost): string[] {
  return readdirSync(join(host.user.env.SAYSO_HOME ?? "", "links"));
}

function replaceSayso(host: SshHost, script: string): void {
  const program = join(host.user.home, ".local/bin/sayso");
  rmSync(program, { force: true });
  writeFileSync(program, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

async function history(user: User): Promise<string[]> {
  return (await user.log()).map(({ outcome, host }) => `${outcome} on ${host ?? "this machine"}`);
}

withoutApp("`sayso connect` starts the app, a click approves a call there, and with no link none waits", (user) =>
  onHost({}, async (host) => {
    const remote = host.user;
    mkdirSync(join(remote.home, ".sayso"), { mode: 0o755 });
    const link = await host.link(user);
    const hook = remote.hookDeleting("notes.md");
    const shown = texts(await findAwakeDialog(desktop));
    user.adopt(await desktop.ownerOf(await dialogId(desktop)));
    for (const words of [`From Claude Code on devbox in ${remote.project}, branch main`, "~/code/shop on devbox"]) {
      assert.ok(shown.includes(words), shown.join("\n"));
    }
    await approveOn("devbox", hook);
    assert.equal(statSync(join(remote.home, ".sayso")).mode & 0o777, 0o700);
    await assertRefused(remote.hook("rm -rf ~"), REASON.forbidden);
    await assertRefused(remote.hookDeleting("plan.md", ...SHORT_LIMIT), REASON.timedOut);

    link.signal("SIGKILL");
    await until("the socket to go", () => sockets(host).length === 0);
    await assertRefused(remote.hookDeleting("notes.md"), LINK_DOWN);
    await assertPasses(remote.hook("ls"));
    assert.deepEqual(await history(user), ["approved on devbox", "forbidden on devbox", "timed-out on devbox"]);
    assert.deepEqual(await remote.outcomes(), ["forbidden", "timed-out", "unavailable"]);
  }),
);

withApp("a link that drops withdraws its dialog and comes back, as it does after the app restarts", (user, app) =>
  onHost({}, async (host) => {
    const link = await host.link(user);
    const hook = host.user.hookDeleting("notes.md");
    await dialogId(desktop);
    host.network.cut();
    await assertRefused(hook, LINK_DOWN);
    await dialogGone(desktop);
    await says(link, /is down[^]*Trying again/);
    host.network.mend();
    await says(link, /Connected to devbox again/);

    await app.stop();
    await assertRefused(host.user.hookDeleting("notes.md"), LINK_DOWN);
    await user.startApp();
    await approveOn("devbox", host.user.hookDeleting("notes.md"));
    assert.deepEqual(await history(user), ["cancelled on devbox", "approved on devbox"]);
  }),
);

withApp("a link that goes silent refuses what waits and what comes, and is replaced", (user) =>
  onHost({}, async (host) => {
    const link = await host.link(user);
    const waiting = host.user.hookDeleting("notes.md");
    await dialogId(desktop);
    host.network.freeze();
    await assertRefused(host.user.hookDeleting("plan.md"), LINK_DOWN);
    await assertRefused(waiting, LINK_DOWN);
    await until("the silent socket to go", () => sockets(host).length === 0);
    host.network.mend();
    await says(link, /Connected to devbox again/);
    await dialogGone(desktop);
    await approveOn("devbox", host.user.hookDeleting("report.md"));
  }),
);

withApp("a grant names its host and covers only that one, whichever end asks for it", (user) =>
  onHost({}, async (host) => {
    const remote = host.user;
    startTray(user);
    const link = await host.link(user);
    await assertGranted(remote.launch(SAYSO, ["allow", "delete"]), "Let any agent on devbox delete files");
    await assertGranted(user.launch(SAYSO, ["allow", "overwrite"]), "Let any agent overwrite files");
    await findInMenu(desktop, /^Any session on devbox: delete in \//);
    await closeMenu(desktop);
    assert.match(await remote.sayso("grants"), /^\w+ .* any session on devbox: delete in [^\n]*\n$/);
    assert.equal((await remote.hookDeleting("a.csv").exit).code, 0);
    // The very same session and path, but on the desktop.
    const here = user.event({ ...DELETING_A, cwd: remote.project, session_id: remote.session });
    await assertAsks(desktop, here, "Claude Code wants to");

    await remote.sayso("revoke");
    assert.match(await user.sayso("grants"), /^\w+ .* any session: overwrite in [^\n]*\n$/);
    await assertGranted(user.launch(SAYSO, ["allow", "--host", "devbox", "delete", "in", remote.project]), "on devbox");
    assert.equal((await remote.hookDeleting("b.csv").exit).code, 0);

    remote.write(join(remote.home, ".sayso/config.toml"), '[grants]\nnever = ["overwrite"]\n');
    assert.match((await remote.launch(SAYSO, ["allow", "overwrite"]).exit).stderr, /forbids grants for `overwrite`/);

    await assertFails(host.connect(user), /already running for devbox/);
    await link.stop();
    assert.match((await remote.launch(SAYSO, ["revoke"]).exit).stderr, /the link to the desktop is down/);
    assert.match((await host.link(user)).stdout, /Revoked for any session on devbox: delete/);
    assert.equal(await remote.sayso("grants"), "");
  }),
);

withApp("a stale socket, a shared connection, other forwardings and an odd folder are no obstacle", (user) => {
  const shared = join(user.home, "shared");
  const client = ["ControlMaster auto", `ControlPath ${shared}`, "ControlPersist 60", "RequestTTY force"];
  client.push("RemoteCommand true", "ExitOnForwardFailure yes", "RemoteForward /no/such/folder/a /b");
  return onHost({ client, folder: `a: %h \${b} ${"長".repeat(30)}` }, async (host) => {
    // It also prints, as some users' shells do.
    replaceSayso(host, `echo $$ > ~/pid; printf Welcome; exec '${SAYSO}' "$@"`);
    const link = await host.link(user, "--name", "first");
    const [stale = ""] = sockets(host);
    host.network.freeze();
    process.kill(Number(readFileSync(join(host.user.home, "pid"), "utf8")), "SIGKILL");
    host.network.cut();
    await assertRefused(host.user.hookDeleting("notes.md"), LINK_DOWN);
    assert.deepEqual(sockets(host), [stale]);

    host.network.mend();
    await says(link, /Connected to first again/);
    await until("a new socket alone", () => sockets(host).length === 1 && sockets(host)[0] !== stale);
    await approveOn("first", host.user.hookDeleting("notes.md"));
    assert.ok(!existsSync(shared));
    assert.deepEqual(readdirSync(join(user.home, ".sayso/hosts/first")).toSorted(), ["connect.lock", "sayso.sock"]);
  });
});

withApp("a host with an app of its own uses the link while that is up, and its own screen otherwise", (user) =>
  onHost({}, async (host) => {
    const remote = host.user;
    Object.assign(remote.env, desktop.env, { HOME: remote.home });
    await remote.startApp();
    const link = await host.link(user);
    await approveOn("devbox", remote.hookDeleting("notes.md"));
    await link.stop();
    await until("the socket to go", () => sockets(host).length === 0);
    await assertAsks(desktop, remote.hookDeleting("plan.md"), "Claude Code wants to");
    assert.deepEqual(
      [await history(user), await history(remote)],
      [["approved on devbox"], ["denied on this machine"]],
    );
  }),
);

withApp("`sayso connect` says what is wrong with the host", async (user) => {
  for (const setting of ["AllowStreamLocalForwarding no", "AllowTcpForwarding no"]) {
    await onHost({ server: [setting] }, (host) => assertFails(host.connect(user), /devbox refuses to forward/));
  }
  await onHost({}, async (host) => {
    rmSync(join(host.user.home, ".local/bin/sayso"));
    await assertFails(host.connect(user), /`sayso` is not installed on devbox/);
    for (const [line, why] of [
      [{ version: 0, body: null }, /speaks an older protocol/],
      [{ version: 1000, body: null }, /speaks a newer protocol/],
      [{ version: 1, body: { awaiting: "/tmp/${HOME}:1" } }, /what answers on devbox is not `sayso`/],
    ] as const) {
      replaceSayso(host, `echo '${JSON.stringify(line)}'`);
      await assertFails(host.connect(user), why);
    }
    rmSync(join(host.folder, "client.pub"));
    await assertFails(host.connect(user), /Permission denied[^]*`ssh` cannot log in to devbox/);
    host.network.cut();
    await assertFails(host.connect(user), /`ssh` cannot reach devbox/);
  });
});
