/** Another user of this machine gets nothing from the app, even if its folder has been opened to them. */

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { chmodSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { dialogIds } from "../support/dialog.ts";
import { desktop } from "../support/fixture.ts";
import { AS_NOBODY, IS_ROOT } from "../support/other-user.ts";
import { type Process, until } from "../support/process.ts";
import { action, request } from "../support/requests.ts";
import { User } from "../support/user.ts";

/** Sends each message on a connection of its own, which must succeed, and prints whatever comes back. */
const CLIENT = `import contextlib, socket, sys
for message in sys.argv[2:]:
    app = socket.socket(socket.AF_UNIX)
    app.connect(sys.argv[1])
    with contextlib.suppress(ConnectionError):
        app.sendall(message.encode() + b"\\n")
        print(app.makefile().read().strip(), end=" ")`;

/** Asks for a call's approval, for a grant, and for the list of grants. */
function client(user: User, socket: string, waitMs: number, as: string[] = []): Process {
  const scopes = [{ classes: ["delete"], path: user.project }];
  const messages = [
    { ask: { id: randomUUID(), request: request(user.project, "npm run reset", [action({})]), wait_ms: waitMs } },
    { propose: { terms: [{ scopes, duration: { secs: 900, nanos: 0 } }], wait_ms: waitMs } },
    "list-grants",
  ].map((body) => JSON.stringify({ version: 1, body }));
  return user.launch("env", [...as, "/usr/bin/python3", "-c", CLIENT, socket, ...messages]);
}

async function replies(program: Process): Promise<unknown[]> {
  const { code, stdout, stderr } = await program.exit;
  assert.equal(code, 0, stderr);
  return (stdout.match(/\S+/g) ?? []).map((reply) => JSON.parse(reply).body);
}

test(
  "only its user is answered on the app's own and SSH sockets",
  { skip: !IS_ROOT && "takes root" },
  async (context) => {
    const user = await User.at(desktop);
    context.after(() => user.leave());
    user.write(join(user.home, ".sayso/hosts/devbox/connect.lock"), "");
    await user.startApp();
    const sockets = ["sayso.sock", "hosts/devbox/sayso.sock"].map((name) => join(user.home, ".sayso", name));
    for (const socket of sockets) {
      for (let path = socket; path.startsWith(desktop.folder); path = dirname(path)) chmodSync(path, 0o777);
      const other = client(user, socket, 60_000, AS_NOBODY);
      await until("a dialog, or the client to end", async () => !other.running || (await dialogIds(desktop)).length);
      assert.deepEqual(await dialogIds(desktop), []);
      assert.deepEqual(await replies(other), []);
    }
    assert.equal(await user.sayso("grants"), "");
    assert.deepEqual(await user.log(), []);

    // The same messages are sound: from the app's own user, each is taken up.
    for (const socket of sockets) {
      const expected = [{ decided: "timed-out" }, { proposed: { refused: "timed-out" } }, { grants: [] }];
      assert.deepEqual(await replies(client(user, socket, 1)), expected);
    }
    await user.outcomesBecome("timed-out", "timed-out");
  },
);
