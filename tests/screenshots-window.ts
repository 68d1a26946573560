/** Photographs every view of the window, over a month of made-up history. Its commands are only ever shown. */

import { join } from "node:path";

import type { Desktop } from "./support/desktop.ts";
import { answer, dialogGone } from "./support/dialog.ts";
import { Page } from "./support/page.ts";
import { addPast, alter, DAY, HOUR, MINUTE, type PastCall } from "./support/past.ts";
import { until } from "./support/process.ts";
import { action, examples, loss, request } from "./support/requests.ts";
import { SAYSO, type User } from "./support/user.ts";
import { windowId } from "./support/window.ts";

const RULES = `notifications = false

[grants]
longest = "8h"

[[rule]]
id = "no-sudo"
run = "sudo"
effect = "deny"
remedy = "Ask me to run it."

[[rule]]
id = "artifacts-stay-out-of-tmp"
write = ["/tmp/**/*.mp4", "/tmp/**/output/**"]
effect = "deny"
remedy = "Write under output/<topic>/."

[[rule]]
id = "note-migrations"
run = "prisma migrate deploy"
effect = "record"
`;

/** Command, class, rule, summary, object and outcome. */
const CALLS = [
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

function month(user: User): PastCall[] {
  let seed = 7;
  const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const made = (kind: number, ago: number): PastCall => {
    const [command, name, rule, summary, object, outcome] = CALLS[kind];
    const agent = (["claude", "claude", "codex", "claude", "gemini"] as const)[kind % 5];
    const effect = { forbidden: "deny", recorded: "record" }[outcome] ?? "ask";
    const where = { project: join(user.home, "code", ["shop", "shop", "reports"][kind % 3]) };
    const session = `${(0x5c_1e_90_a7 + Math.floor(ago / DAY) * 7_919_993 + kind).toString(16)}-41d2-9b7e-63f0`;
    const rest = { steps: kind === 1 ? [command, "rm -rf notes data"] : [command], ...(kind !== 1 && { loss: null }) };
    const host = name === "cloud" ? "devbox" : undefined;
    return {
      command,
      class: name,
      rule,
      summary,
      object,
      outcome,
      effect,
      agent,
      session,
      host,
      ago,
      ...where,
      ...rest,
    };
  };
  const today = CALLS.slice(0, -1).map((_, kind) => made(kind, (14 + 23 * kind) * MINUTE));
  const days = Array.from({ length: 29 }, (_, day) =>
    Array.from({ length: day % 7 < 5 ? 3 + random(9) : random(3) }, () =>
      made(Math.min(random(CALLS.length), random(CALLS.length + 6)), (day + 1) * DAY + random(6 * HOUR)),
    ),
  );
  return [...today, ...days.flat()];
}

export async function photographWindow(
  desktop: Desktop,
  user: User,
  shoot: (id: string, name: string) => Promise<void>,
): Promise<void> {
  for (const file of [".claude/settings.json", ".gemini/settings.json"]) user.write(join(user.home, file), "{}\n");
  user.write(join(user.home, ".codex/config.toml"), "");
  const page = await Page.open(user, { firstRun: true });
  const id = await windowId(desktop);
  const view = async (name: string, selector: string, ...words: string[]): Promise<void> => {
    await page.shows(selector, ...words);
    await desktop.xdotool("mousemove", 0, 0);
    // Frames are drawn in turn, so on a busy machine the one with these words is on screen only some frames later.
    for (let frame = 0; frame < 6; frame++) await page.run("return new Promise(requestAnimationFrame)");
    await shoot(id, `window-${name}`);
  };
  const allow = async (directive: string): Promise<void> => {
    user.launch(SAYSO, ["allow", ...directive.split(" ")]);
    await answer(desktop, "Approve");
    await dialogGone(desktop);
  };
  /** Times out at once, and is recorded as having waited the usual two minutes. */
  const miss = async (asked: ReturnType<typeof request>): Promise<void> => {
    const before = (await user.log()).length;
    await user.ask(asked, 1);
    await until("the call to end", async () => (await user.log()).length > before);
    await alter(user, "UPDATE calls SET waited_ms = 120000 WHERE outcome = 'timed-out'");
  };

  await view("welcome", "main", "Try a demo");
  await page.go("History");
  await view("history-empty", ".empty");
  await page.go("Consent");
  await view("consent-empty", ".empty");

  user.write(join(user.home, ".sayso/config.toml"), RULES);
  for (const name of ["march", "april", "may"]) user.write(`data/exports/${name}.csv`, "figures\n".repeat(90_000));
  await user.sayso("install", "claude");
  await user.sayso("install", "goose");
  await allow("discard for 1h");
  await user.sayso("revoke");
  await allow("delete in data/exports for 20m");
  await allow("send on #reports for 8h --uses 3");
  await user.hook("rm data/exports/march.csv").exit;
  await view("consent", "main", "1 use");
  await page.press("New grant");
  for (const name of ["Delete", "Force-push"]) await page.press(name);
  await page.type("Folder", "~/code/shop");
  await page.press("Review");
  await view("grant-form", "[role=alert]");
  await page.press("Cancel");

  await page.go("Agents");
  await page.shows("nav", "Guarding 2 agents");
  await page.go("Rules");
  await page.type("Folder to try it in", "~/code/shop");
  await page.type("Command to try", "cd data && rm -r exports");
  await view("rules", ".trial", "Asks");
  await page.type("Search the rules", "helm");
  await view("rules-search", ".built-in");
  await page.go("Settings");
  await view("settings", "main", "Prune");

  await addPast(user, month(user));
  await page.choose("What to prune", "Older than 7");
  await page.press("Prune");
  await view("prune", "dialog", "This deletes");
  await page.press("Cancel");
  const [command, name, rule, summary, object] = CALLS.at(-1)!;
  const missed = action({ class: name, rule, summary, object, steps: [], loss: loss("Every row.") });
  await page.go("History");
  await page.press("Mark as seen");
  await page.lists(".missed", []);
  await miss(request(user.project, command, [missed]));
  await view("history", "main", "while you were away", "Rules that ask most", "Computer");
  await page.openCall("npm run reset");
  await view("detail", ".detail");
  await page.press("Stop asking");
  await view("stop-asking", "dialog", "goes at the end");
  await page.press("Cancel");
  await page.press("Close");
  await page.choose("Date", "Between");
  await page.choose("Class", "Delete");
  await view("filtered", ".filters", "Delete");
  await page.press("Clear");

  await page.go("Agents");
  await page.press("Connect", `[aria-label="Codex"]`);
  await view("agents", "main", "Needs a fix");
  await page.press("Checks");
  await page.type("Project to check", "~/code/shpo");
  await page.run(`document.querySelector(".page").scrollTop = 400`);
  await view("agents-more", "main", "no folder");
  await page.type("Project to check", "");
  user.write(join(user.home, ".sayso/config.toml"), `${RULES}efect = "ask"\n`);
  await page.go("Rules");
  await page.type("Search the rules", "force");
  await view("rules-broken", "[role=alert]");
  user.write(join(user.home, ".sayso/config.toml"), RULES);
  await page.go("History");

  await desktop.xdotool("windowsize", "--sync", id, 440, 520);
  await view("small", ".missed");
  await page.openCall("npm run reset");
  await view("small-detail", ".detail");
  for (const [place, words] of Object.entries({ Consent: "left", Agents: "Guarded", Settings: "Prune" })) {
    await page.go(place);
    await view(`small-${place.toLowerCase()}`, "main", words);
  }

  await desktop.xdotool("windowsize", "--sync", id, 1120, 720);
  await page.go("History");
  const { several, hostile, enormous } = examples(user.project);
  for (const [kind, example] of Object.entries({ several, hostile, enormous })) {
    await miss(example);
    await page.openCall(example.command.slice(0, 5));
    await view(kind, ".detail");
  }
  await alter(user, "ALTER TABLE calls RENAME TO lost");
  await view("history-broken", "[role=alert]");
}
