/** Rules, agents and settings in the window. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { answer, findDialog, texts } from "../support/dialog.ts";
import { desktop, withWindow } from "../support/fixture.ts";
import { until } from "../support/process.ts";

const NO_SUDO = `# Mine\n[[rule]]\nid = "no-sudo"\nrun = "sudo"\neffect = "deny"\nremedy = "Ask me to run it."\n`;

withWindow("the rules in force can be searched, and a broken file is named", async (user, page) => {
  const file = join(user.home, ".sayso/config.toml");
  user.write(file, NO_SUDO);
  user.write(".sayso.toml", `[[rule]]\nid = "ask-make"\nrun = "make"\neffect = "ask"\n`);
  await page.go("Rules");
  await page.shows(".rule", "Denies", "Running sudo", "no-sudo · ~/.sayso/config.toml:2");
  await page.type("Folder to try it in", "~/code/shop");
  await page.shows(".rule", "ask-make · ~/code/shop/.sayso.toml:1");
  await page.type("Search the rules", "HELM uninstall");
  await page.shows(".built-in li", "Uninstall", "Helm");
  await page.lists(".rule", []);

  user.write(file, `${NO_SUDO}efect = "ask"\n`);
  await page.go("History");
  await page.go("Rules");
  await page.shows("[role=alert]", "A rule file cannot be read", "~/.sayso/config.toml:7", "efect");
});

withWindow("trying a command shows its verdict, and neither runs nor records it", async (user, page) => {
  user.write(join(user.home, ".sayso/config.toml"), NO_SUDO);
  user.write("notes.txt");
  await page.go("Rules");
  await page.type("Folder to try it in", "~/code/shop");
  await page.type("Command to try", "touch made.txt");
  await page.shows(".trial", "Passes");
  await page.type("Command to try", "rm notes.txt");
  await page.shows(".trial", "Asks", "Delete 1 file", "Object notes.txt");
  await page.type("Command to try", "sudo true");
  await page.shows(".trial", "Denies", "Ask me to run it.", "no-sudo");
  await page.type("Command to try", "git clean -f");
  await page.lists(".trial dd .quoted", ["git stash --include-untracked", "git clean -n"]);
  await page.choose("Shell", "zsh");
  await page.type("Command to try", "rm (notes|other).txt");
  await page.shows(".trial", "Asks", "Object notes.txt", "delete-files");
  await page.choose("Shell", "PowerShell");
  await page.type("Command to try", "Get-Item notes.txt");
  await page.shows(".trial", "Passes");
  await page.type("Command to try", "Remove-Item notes.txt");
  await page.shows(".trial", "Asks", "Object notes.txt");
  await page.type("Folder to try it in", "~/gone");
  await page.shows(".trial [role=alert]", "There is no folder ~/gone");
  assert.deepEqual([user.has("notes.txt"), user.has("made.txt"), await user.log()], [true, false, []]);
});

withWindow("trying a command masks the secrets of the scripts that it reads", async (user, page) => {
  user.write("go.sh", "PGPASSWORD=hunter2 psql -h db.example.com shop -c 'DROP TABLE orders'\n");
  const argument = { command: "bash go.sh", folder: user.project, shell: "bash" };
  const trial = await page.run(`return __TAURI_INTERNALS__.invoke("call", arguments[0])`, {
    name: "try_command",
    argument,
  });
  assert.match(trial.actions[0].steps.at(-1), /^PGPASSWORD=\[masked\] psql/);
  assert.doesNotMatch(JSON.stringify(trial), /hunter2/);
});

withWindow("an agent is connected, checked, mended and disconnected", async (user, page) => {
  const [claude, file] = [`[aria-label="Claude Code"]`, join(user.home, ".claude/settings.json")];
  const original = `{ "model": "opus" }\n`;
  user.write(file, original);
  await page.go("Agents");
  await page.shows(claude, "Not guarded");
  await page.press("Connect", claude);
  await page.shows("nav", "Guarding 1 agent");
  assert.match(readFileSync(file, "utf8"), /hook claude/);

  user.write(file, original);
  await page.press("Check again");
  await page.shows(claude, "Needs a fix", "sayso install");
  await page.shows("nav", "Needs attention");
  await page.press("Reconnect", claude);
  await page.shows("nav", "Guarding 1 agent");

  user.write(".claude/settings.local.json", `{ "disableAllHooks": true }`);
  await page.type("Project to check", "~/code/shop");
  await page.shows(claude, "Needs a fix", "disableAllHooks");
  user.write(".sayso.toml", `[[rule]]\nid = "no-deploy"\nrun = "deploy"\neffect = "deny"\nmatches = ["ship"]\n`);
  await page.press("Check again");
  await page.shows("main", "does not match");

  await page.press("Disconnect", claude);
  await answer(desktop, "Deny", "Disconnect Claude Code");
  await page.shows("[role=status]", "Claude Code stays connected");
  assert.match(readFileSync(file, "utf8"), /hook claude/);
  await page.press("Disconnect", claude);
  await answer(desktop, "Approve", "Disconnect Claude Code");
  await page.shows(claude, "Not guarded");
  assert.equal(readFileSync(file, "utf8"), original);
});

withWindow("settings are saved beside the user's own text, and take effect", async (user, page) => {
  const [file, login] = [".sayso/config.toml", ".config/autostart/sayso.desktop"].map((name) => join(user.home, name));
  const isOn = (name: string) => page.run(`return document.querySelector('[aria-label="${name}"]').ariaChecked`);
  user.write(file, NO_SUDO);
  await page.go("Settings");
  await page.choose("Wait for an answer", "15 s");
  await page.shows(".menu > span", "15 s");
  await page.press("Notifications");
  await until("the switch", async () => (await isOn("Notifications")) === "false");
  assert.equal(readFileSync(file, "utf8"), `notifications = false\nwait = "15s"\n\n${NO_SUDO}`);

  await page.press("Start at login");
  await until("the switch", async () => (await isOn("Start at login")) === "true");
  assert.match(readFileSync(login, "utf8"), /^Exec="\/.*\/sayso-app" --hidden$/m);
  await page.press("Start at login");
  await until("the login item to go", () => !user.has(login));

  user.hookDeleting("notes.txt");
  const countdown = texts(await findDialog(desktop)).find((text) => text.startsWith("Denied automatically"));
  assert.ok(Number(countdown?.match(/in (\d+) s/)?.[1]) <= 15, countdown);
});
