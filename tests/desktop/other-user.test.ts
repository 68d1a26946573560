/** Another user of this machine gets nothing from the app, even if its folder has been opened to them. */

import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { desktop } from "../support/fixture.ts";
import { AS_NOBODY, IS_ROOT } from "../support/other-user.ts";
import { run } from "../support/process.ts";
import { User } from "../support/user.ts";

/** Connects, which must succeed, asks for the grants, and prints whatever comes back. */
const CLIENT = `import contextlib, socket, sys
app = socket.socket(socket.AF_UNIX)
app.connect(sys.argv[1])
with contextlib.suppress(ConnectionError):
    app.sendall(b'{"version":1,"body":"list-grants"}\\n')
    print(app.makefile().read().strip(), end="")`;

test(
  "only its user is answered on the app's own and SSH sockets",
  { skip: !IS_ROOT && "takes root" },
  async (context) => {
    const user = await User.at(desktop);
    context.after(() => user.leave());
    user.write(join(user.home, ".sayso/hosts/devbox/connect.lock"), "");
    await user.startApp();
    for (const name of ["sayso.sock", "hosts/devbox/sayso.sock"]) {
      const socket = join(user.home, ".sayso", name);
      for (let path = socket; path.startsWith(desktop.folder); path = dirname(path)) chmodSync(path, 0o777);
      const client = ["/usr/bin/python3", "-c", CLIENT, socket];
      assert.equal(await run("env", client, user), '{"version":1,"body":{"grants":[]}}');
      assert.equal(await run("env", [...AS_NOBODY, ...client], user), "");
    }
  },
);
