/** Photographs every view of the window. */

import { join } from "node:path";

import type { Desktop } from "../support/desktop.ts";
import { answer } from "../support/dialog.ts";
import { Page } from "../support/page.ts";
import { addPast, alter } from "../support/past.ts";
import { until } from "../support/process.ts";
import { action, examples, loss, request } from "../support/requests.ts";
import { SAYSO, type User } from "../support/user.ts";
import { windowId } from "../support/window.ts";
import type { Shoot } from "./camera.ts";
import { CALLS, month, writeExports } from "./made-up.ts";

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

export async function photographWindow(desktop: Desktop, user: User, shoot: Shoot): Promise<void> {
  for (const file of [".claude/settings.json", ".gemini/settings.json"]) user.write(join(user.home, file), "{}\n");
  user.write(join(user.home, ".codex/config.toml"), "");
  const page = await Page.open(user, { firstRun: true });
  const id = await windowId(desktop);
  const view = async (name: string, selector: string, ...words: string[]): Promise<void> => {
    await page.shows(selector, ...words);
    await desktop.xdotool("mousemove", 0, 0);
    // Frames are drawn in turn, so on a busy machine the one with these words is on screen only some frames later.
    for (let frame = 0; frame < 6; frame++) await page.nextFrame();
    await shoot(id, `window-${name}`);
  };
  const allow = async (directive: string): Promise<void> => {
    user.launch(SAYSO, ["allow", ...directive.split(" ")]);
    await answer(desktop, "Approve");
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
  writeExports(user);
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
  for (const [kind, start] of Object.entries({ several: "npm run reset &&", hostile: "rm 'a", enormous: "rm ab" })) {
    await miss(examples(user.project)[kind]);
    // Its place among the missed calls moves the list, and a click would land on the wrong row.
    await page.shows(".missed", start);
    await page.openCall(start);
    await view(kind, ".detail");
  }
  await alter(user, "ALTER TABLE calls RENAME TO lost");
  await view("history-broken", "[role=alert]");
}
