/** A throw-away view of this machine, on which a test can install things, and its user. */

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { answer } from "../support/dialog.ts";
import { desktop } from "../support/fixture.ts";
import { type Environment, type Process, stopDetached, until } from "../support/process.ts";
import { assertApproved, type Entry, type User } from "../support/user.ts";
import { welcomeWindowId, windowId } from "../support/window.ts";

export class Machine {
  readonly #user: User;
  readonly #holder: Process;

  private constructor(user: User, holder: Process) {
    this.#user = user;
    this.#holder = holder;
  }

  /** It shares only the desktop and the user's home folder with the real one, and ends when the user leaves. */
  static async of(user: User): Promise<Machine> {
    assert.equal(process.getuid?.(), 0, "only root can lay an overlay over the machine");
    const script = [join(import.meta.dirname, "machine.sh"), mkdtempSync(join(desktop.folder, "machine-"))];
    user.env.PATH += ":/usr/sbin:/sbin";
    const bus = desktop.env.DBUS_SESSION_BUS_ADDRESS?.match(/(?<=path=)[^,]+/) ?? [];
    const shared = [desktop.folder, "/tmp/.X11-unix", ...bus];
    const holder = user.launch("unshare", ["--mount", "--propagation=private", ...script, ...shared]);
    await until("the machine", () => holder.stdout || !holder.running);
    assert.equal(holder.stdout, "ready\n", holder.stderr);
    return new Machine(user, holder);
  }

  /** Where the test finds one of the machine's files. */
  path(inside: string): string {
    return `/proc/${this.#holder.pid}/root${inside}`;
  }

  launch(words: string[], input?: string, env?: Environment): Process {
    const entering = [`--target=${this.#holder.pid}`, "--mount", "--root", "--wd", "env", "-C", this.#user.project];
    return this.#user.launch("nsenter", [...entering, ...words], input, env);
  }

  /** Runs a program that must succeed, and returns what it printed. */
  async run(...words: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.launch(words).exit;
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }

  async hide(folder: string): Promise<void> {
    await this.run("mkdir", "-p", folder);
    await this.run("mount", "-t", "tmpfs", "none", folder);
  }

  /** Puts a shell command to the hook that is in Claude Code's settings. Nothing runs the command. */
  hook(command: string): Process {
    return this.event("PreToolUse", { tool_name: "Bash", tool_input: { command } });
  }

  hookDeleting(name: string): Process {
    this.#user.write(name);
    return this.hook(`rm ${name}`);
  }

  event(name: string, fields: object): Process {
    const { home, project, session } = this.#user;
    const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
    const payload = { hook_event_name: name, session_id: session, cwd: project, ...fields };
    return this.launch(["sh", "-c", hooks[name][0].hooks[0].command], JSON.stringify(payload));
  }

  /** Checks that a call raises a dialog, that the click is recorded and that the window opens, and then quits. */
  async assertSaysoWorks(): Promise<void> {
    const hook = this.hookDeleting("notes.txt");
    await answer(desktop, "Approve");
    await assertApproved(hook);
    const { command, outcome }: Entry = JSON.parse(await this.run("sayso", "log", "--json"));
    assert.deepEqual({ command, outcome }, { command: "rm notes.txt", outcome: "approved" });

    await this.run("sayso", "open");
    const app = await desktop.ownerOf(await windowId(desktop));
    await welcomeWindowId(desktop).finally(() => stopDetached(app));
  }
}
