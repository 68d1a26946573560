/** A user of Sayso: a home folder of their own, a project in it, and the real binaries. */

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";

import { CHECKOUT } from "./checkout.ts";
import type { Desktop } from "./desktop.ts";
import { type Environment, Process, run, stopDetached, until, untilEqual } from "./process.ts";
import type { Request } from "./requests.ts";

const BINARIES = join(CHECKOUT, "target", process.env.PROFILE ?? "release");
export const SAYSO = join(BINARIES, "sayso");
export const SAYSO_APP = join(BINARIES, "sayso-app");

/** For a call that is left to time out. The hook waits half of it, which must also do for judging on a busy machine. */
export const SHORT_LIMIT = ["--limit", "8"];

/** Claude Code's timeouts in seconds, for a hook that is given no `--limit`. */
const DEFAULT_LIMITS: Record<string, number> = {
  PreToolUse: 600,
  UserPromptSubmit: 30,
  SessionStart: 600,
  SessionEnd: 1.5,
  ConfigChange: 600,
};

/** What a hook's payload holds beside the session and the folder, or in their place. */
type Fields = { hook_event_name: string } & Record<string, unknown>;

/** One line of `sayso log --json`. */
export interface Entry {
  id: string;
  grants?: string[];
  agent: string;
  host?: string | null;
  class: string;
  command: string;
  outcome: string;
}

export class User {
  readonly home: string;
  readonly project: string;
  /** The whole environment of whatever this user runs. */
  readonly env: Environment;
  /** The agent session that their hooks come from. */
  session: string = randomUUID();
  readonly #programs: Process[] = [];
  readonly #adopted: number[] = [];
  readonly #overruns: string[] = [];

  private constructor(desktop: Desktop, env: Environment, name: string) {
    this.home = mkdtempSync(join(desktop.folder, name));
    this.project = join(this.home, "code/shop");
    this.env = { ...env, HOME: this.home };
  }

  /** One who is on another machine, where there is no display. */
  static withoutDesktop(desktop: Desktop): Promise<User> {
    return User.at(desktop, { PATH: "/usr/bin:/bin" });
  }

  static async at(desktop: Desktop, env = desktop.env, homeName = "home-"): Promise<User> {
    const user = new User(desktop, env, homeName);
    await run("git", ["init", "--quiet", "--initial-branch=main", user.project], { env: user.env });
    return user;
  }

  /** Ends everything that this user started. Fails if a hook outlived its limit, whether or not a test awaited it. */
  async leave(): Promise<void> {
    await Promise.all([...this.#programs.map((program) => program.stop()), ...this.#adopted.map(stopDetached)]);
    assert.deepEqual(this.#overruns, [], "a hook outlived its limit");
  }

  /** Has an app that a hook or a command started end with the rest. */
  adopt(pid: number): void {
    this.#adopted.push(pid);
  }

  launch(program: string, args: string[], input?: string, more: Environment = {}): Process {
    const child = new Process(program, args, { env: { ...this.env, ...more }, cwd: this.project, input });
    this.#programs.push(child);
    return child;
  }

  sayso(...args: string[]): Promise<string> {
    return run(SAYSO, args, { env: this.env, cwd: this.project });
  }

  /** Starts the app, and waits until it answers. */
  async startApp(args = ["--hidden"]): Promise<Process> {
    const app = this.launch(SAYSO_APP, args);
    await this.appAnswers();
    return app;
  }

  /** The app takes connections well before it has opened the history and can show a dialog. */
  async appAnswers(): Promise<void> {
    await until("the app to answer", async () => text((await this.#send("list-grants")).ref()));
  }

  /** Writes a file in the project. Git has no copy of it, so deleting it is Tier 0. */
  write(name: string, content = "the only copy\n"): void {
    const path = resolve(this.project, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  /** Makes libraries fail to load, as on a system that lacks them. */
  loseLibraries(...names: string[]): void {
    const folder = (this.env.LD_LIBRARY_PATH = join(this.home, "lib"));
    for (const name of names) this.write(join(folder, name), "");
  }

  has(name: string): boolean {
    return existsSync(resolve(this.project, name));
  }

  /** Puts a shell command to the hook, as Claude Code does. Nothing runs the command. */
  hook(command: string, ...flags: string[]): Process {
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: randomUUID() };
    return this.event({ hook_event_name: "PreToolUse", ...call }, ...flags);
  }

  /** Puts a prompt to the hook, as Claude Code does. */
  prompt(prompt: string): Process {
    return this.event({ hook_event_name: "UserPromptSubmit", prompt }, "--limit", "120");
  }

  /** Puts any event to the hook, and kills the hook at its limit, as an agent does. */
  event(fields: Fields, ...flags: string[]): Process {
    const limit = flags.includes("--limit")
      ? Number(flags[flags.indexOf("--limit") + 1])
      : DEFAULT_LIMITS[fields.hook_event_name];
    assert.ok(limit, `${fields.hook_event_name} has no limit`);
    const payload = { session_id: this.session, cwd: this.project, ...fields };
    const hook = this.launch(SAYSO, ["hook", "claude", ...flags], JSON.stringify(payload));
    const timeout = setTimeout(() => {
      this.#overruns.push(`${fields.hook_event_name}, after ${limit} s`);
      hook.signalGroup("SIGKILL");
    }, limit * 1000).unref();
    const ended = () => clearTimeout(timeout);
    hook.exit.then(ended, ended);
    return hook;
  }

  /** Puts the deletion of a new, untracked file to the hook. */
  hookDeleting(name: string, ...flags: string[]): Process {
    this.write(name);
    return this.hook(`rm ${name}`, ...flags);
  }

  /** Sends a ready-made request straight to the app, whatever the rules would make of it. Destroy to withdraw. */
  ask(request: Request, waitMs = 60_000, route?: string): Promise<Socket> {
    return this.#send({ ask: { id: randomUUID(), request, wait_ms: waitMs, route } });
  }

  /** The history, oldest first. */
  async log(): Promise<Entry[]> {
    const lines = (await this.sayso("log", "--json")).split("\n").filter(Boolean);
    return lines.map((line): Entry => JSON.parse(line)).toReversed();
  }

  async outcomes(): Promise<string[]> {
    return (await this.log()).map((entry) => entry.outcome);
  }

  /** Waits until the history holds exactly these. For a record that may come after its hook has ended. */
  outcomesBecome(...expected: string[]): Promise<void> {
    return untilEqual("the records", () => this.outcomes(), expected);
  }

  async connect(): Promise<Socket> {
    const socket = connect(join(this.env.SAYSO_HOME ?? join(this.home, ".sayso"), "sayso.sock"));
    await once(socket, "connect");
    return socket.on("error", () => {}).unref();
  }

  async #send(body: unknown): Promise<Socket> {
    const socket = await this.connect();
    socket.write(`${JSON.stringify({ version: 1, body })}\n`);
    return socket;
  }
}

/** Asserts that a hook refuses its call, for the reason given. */
export async function assertRefused(hook: Process, reason: RegExp): Promise<void> {
  const { code, stdout, stderr } = await hook.exit;
  assert.deepEqual({ code, stdout }, { code: 2, stdout: "" }, stderr);
  assert.match(stderr, reason);
}

export async function assertPasses(hook: Process): Promise<void> {
  assert.deepEqual(await hook.exit, { code: 0, stdout: "", stderr: "" });
}

export async function assertApproved(hook: Process): Promise<void> {
  const { code, stdout, stderr } = await hook.exit;
  assert.equal(code, 0, stderr);
  assert.equal(JSON.parse(stdout).hookSpecificOutput.permissionDecision, "allow");
}

/** What tells the agent's refusals apart. */
export const REASON = {
  denied: /the user said no/,
  dismissed: /the user closed the dialog/,
  timedOut: /nobody answered in time/,
  unavailable: /nobody could be asked/,
  interrupted: /the Sayso app stopped/,
  forbidden: /a rule forbids it/,
};
