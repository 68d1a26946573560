/** A secret in a call reaches the dialog and nothing else. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { answer } from "../support/dialog.ts";
import { desktop, withoutApp } from "../support/fixture.ts";
import { startDaemon } from "../support/notifications.ts";
import { until } from "../support/process.ts";
import type { User } from "../support/user.ts";

/** They are only ever judged. Every secret and private text in them holds `canary`. */
const CALLS = [
  `P=canary1; mysql -h db -u root -p$P -e "ALTER USER a IDENTIFIED BY 'canary2'; DROP TABLE t"`,
  "psql postgres://app:canary3@db/shop -c 'TRUNCATE carts'; echo 'canary four' > made.txt",
  "curl -X DELETE -H 'X-Api-Key: canary5' 'https://api.invalid/canary5/canary6?token=canary7'",
  "echo 'the canary resigns' | mail ann@example.com",
];

async function assertNothingKept(user: User, told: string[]): Promise<void> {
  const entries = readdirSync(join(user.home, ".sayso"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const stored = files.map((file) => readFileSync(file, "latin1")).join("\n");
  for (const kept of [stored, await user.sayso("log", "--json"), await user.sayso("log", "--csv")]) {
    assert.match(kept, /app:\[masked\]@db/);
    assert.equal(/.{0,80}canary.{0,20}/i.exec(kept)?.[0], undefined);
  }
  assert.doesNotMatch(told.join("\n"), /canary/);
}

withoutApp("a call that is refused with no desktop leaves no secret", async (user) => {
  for (const name of ["DISPLAY", "DBUS_SESSION_BUS_ADDRESS"]) delete user.env[name];
  user.env.SHOP_TOKEN = "canary6";
  const exits = await Promise.all(CALLS.map((call) => user.hook(call).exit));
  assert.deepEqual(await user.outcomes(), Array(CALLS.length).fill("unavailable"));
  await assertNothingKept(user, [JSON.stringify(exits)]);
});

withoutApp("a call that is answered in the dialog leaves no secret", async (user) => {
  const daemon = await startDaemon(user);
  await user.startApp();
  user.env.SHOP_TOKEN = "canary6";
  const told: string[] = [];
  for (const [position, call] of CALLS.entries()) {
    const hook = user.hook(call);
    await until("the notification", () => daemon.stdout.match(/summary: .* wants to/g)?.[position]);
    await answer(desktop, position % 2 ? "Approve" : "Deny");
    told.push(JSON.stringify(await hook.exit));
  }
  await user.outcomesBecome("denied", "approved", "denied", "approved");
  await assertNothingKept(user, [...told, daemon.stdout]);
});
