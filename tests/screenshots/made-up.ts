/** What the pictures show: a month of made-up history, and some files. Its commands are only ever shown. */

import { join } from "node:path";

import { DAY, HOUR, MINUTE, type PastCall } from "../support/past.ts";
import { seeded } from "../support/random.ts";
import type { User } from "../support/user.ts";

/** Command, class, rule, summary, object and outcome. The last one is missed. */
export const CALLS = [
  [
    "git push --force origin fix/checkout",
    "force-push",
    "git-force-push",
    "rewrite the branch fix/checkout",
    "fix/checkout",
    "approved",
  ],
  ["npm run reset", "delete", "delete-files", "delete 14 files", "notes/, data/app.db", "denied"],
  [
    "gws gmail +send --to team@example.com",
    "send",
    "gmail-api-send",
    "send mail to team@example.com",
    "team@example.com",
    "approved",
  ],
  ["rm -r data/exports/2026-11", "delete", "delete-files", "delete 31 files", "data/exports/2026-11/", "consented"],
  ["sudo apt-get install imagemagick", "custom", "no-sudo", "run sudo", "sudo", "forbidden"],
  [
    "git reset --hard origin/main",
    "discard",
    "git-reset-hard",
    "discard changes to 2 files",
    "src/cart.ts",
    "approved",
  ],
  ["terraform destroy -auto-approve", "cloud", "terraform-destroy", "destroy the staging stack", "staging", "denied"],
  ["npx prisma migrate deploy", "custom", "note-migrations", "run prisma migrate deploy", "prisma", "recorded"],
  ["rm -r 資料/２０２６年度　決算", "delete", "delete-files", "delete 6 files", "資料/２０２６年度　決算/", "approved"],
  ["npm publish --access public", "publish", "npm-publish", "publish shop-sdk 2.4.0", "shop-sdk", "approved"],
  ["psql shop -c 'TRUNCATE orders'", "database", "sql-truncate", "empty the table orders", "orders", "timed-out"],
];

const AGENTS = ["claude", "claude", "codex", "claude", "gemini"] as const;
const PROJECTS = ["shop", "shop", "reports"];

/** Each kind of call once today, and then busy weekdays and quiet weekends. */
export function month(user: User): PastCall[] {
  const random = seeded("month");
  const today = CALLS.slice(0, -1).map((_, kind) => pastCall(user, kind, (14 + 23 * kind) * MINUTE));
  const days = Array.from({ length: 29 }, (_, day) =>
    Array.from({ length: day % 7 < 5 ? 3 + random(9) : random(3) }, () => {
      // The smaller of two draws makes the first kinds the commonest.
      const kind = Math.min(random(CALLS.length), random(CALLS.length + 6));
      return pastCall(user, kind, (day + 1) * DAY + random(6 * HOUR));
    }),
  );
  return [...today, ...days.flat()];
}

function pastCall(user: User, kind: number, ago: number): PastCall {
  const [command, name, rule, summary, object, outcome] = CALLS[kind];
  const session = seeded(`${Math.floor(ago / DAY)} ${kind}`)(2 ** 32).toString(16);
  return {
    command,
    class: name,
    rule,
    summary,
    object,
    outcome,
    ago,
    effect: { forbidden: "deny", recorded: "record" }[outcome] ?? "ask",
    agent: AGENTS[kind % AGENTS.length],
    session: `${session}-41d2-9b7e-63f0`,
    project: join(user.home, "code", PROJECTS[kind % PROJECTS.length]),
    host: name === "cloud" ? "devbox" : undefined,
    ...(command === "npm run reset" ? { steps: [command, "rm -rf notes data"] } : { loss: null }),
  };
}

/** Three files of 720 KB in `data/exports`. */
export function writeExports(user: User): void {
  for (const name of ["march", "april", "may"]) user.write(`data/exports/${name}.csv`, "figures\n".repeat(90_000));
}
