/** More clients than the app expects, and clients that are not hooks at all. */

import assert from "node:assert/strict";
import { once } from "node:events";

import { answer, findAwakeDialog } from "../support/dialog.ts";
import { desktop, withApp, withoutApp } from "../support/fixture.ts";
import { seeded } from "../support/random.ts";
import { assertApproved, assertPasses, SAYSO_APP } from "../support/user.ts";

const CROWD = 500;
/** As many files as macOS lets a program open, unless it asks for more. */
const FEW_FILES = "--nofile=256:4096";

withoutApp(`of ${CROWD} requests at once, only the one that is clicked runs, and all are recorded`, async (user) => {
  const app = user.launch("prlimit", [FEW_FILES, SAYSO_APP, "--hidden"]);
  await user.appAnswers();
  const hooks = Array.from({ length: CROWD }, (_, index) => user.hookDeleting(`file-${index}.txt`));
  await assertPasses(user.hook("git status"));
  await answer(desktop, "Approve", `1 of ${CROWD}`);
  await findAwakeDialog(desktop, `2 of ${CROWD}`);
  app.signal("SIGTERM");

  const codes = (await Promise.all(hooks.map((hook) => hook.exit))).map(({ code }) => code);
  assert.deepEqual(codes.toSorted(), [0, ...Array(CROWD - 1).fill(2)]);
  const log = await user.log();
  assert.deepEqual(log.map((entry) => entry.outcome).toSorted(), ["approved", ...Array(CROWD - 1).fill("interrupted")]);
  assert.equal(log.find((entry) => entry.outcome === "approved")?.command, `rm file-${codes.indexOf(0)}.txt`);
});

withApp("clients that send nothing, half a message or rubbish are dropped, and hold up nobody", async (user, app) => {
  const random = seeded("rubbish");
  const noise = Buffer.from(Array.from({ length: 10_000 }, () => random(256)));
  const messages = ["", '{"version":1,"body":{"ask":{"id":', "approve\n", "[".repeat(100_000) + "\n", noise];
  const dropped = messages.map(async (message) => {
    const socket = (await user.connect()).ref().resume();
    socket.write(message);
    await once(socket, "close").catch(() => {});
  });

  await assertPasses(user.hook("git status"));
  const hook = user.hookDeleting("notes.txt");
  await answer(desktop, "Approve");
  await assertApproved(hook);
  await Promise.all(dropped);
  assert.ok(app.running);
  assert.deepEqual(await user.outcomes(), ["approved"]);
});
