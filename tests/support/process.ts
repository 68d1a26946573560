/** Child processes, and waiting for things without assuming how fast the machine is. */

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export type Environment = Record<string, string>;

export interface Options {
  env: Environment;
  cwd?: string;
  input?: string;
}

export interface Exit {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Far longer than anything takes, so that it only ever ends a test that has failed. */
const PATIENCE_MS = 60_000;
const GRACE_MS = 5000;

const alive = new Set<Process>();
process.on("exit", () => alive.forEach((child) => child.signalGroup("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** A program in a process group of its own, with only the environment that it is given. */
export class Process {
  stdout = "";
  stderr = "";
  readonly exit: Promise<Exit>;
  readonly #child: ChildProcess;

  constructor(program: string, args: string[], { env, cwd, input }: Options) {
    const child = spawn(program, args, { env, cwd, detached: true });
    child.stdout.setEncoding("utf8").on("data", (text: string) => (this.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (this.stderr += text));
    child.stdin.on("error", () => {}).end(input);
    this.#child = child;
    alive.add(this);
    this.exit = new Promise<Exit>((resolve, reject) => {
      child.on("error", reject);
      child.on("close", (code) => resolve({ code, stdout: this.stdout, stderr: this.stderr }));
    }).finally(() => alive.delete(this));
  }

  get pid(): number {
    if (this.#child.pid === undefined) throw new Error(`${this.#child.spawnfile} did not start`);
    return this.#child.pid;
  }

  get running(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  signalGroup(signal: NodeJS.Signals): void {
    try {
      if (alive.has(this)) process.kill(-this.pid, signal);
    } catch {
      // The whole group has already ended.
    }
  }

  /** Ends the program and whatever it started, also if they are frozen. */
  async stop(): Promise<void> {
    this.signalGroup("SIGTERM");
    this.signalGroup("SIGCONT");
    const force = setTimeout(() => {
      this.signalGroup("SIGKILL");
      this.#child.stdio.forEach((stream) => stream?.destroy());
    }, GRACE_MS);
    await this.exit.finally(() => clearTimeout(force));
  }
}

/** Ends a program that is no child of this one, such as an app that a hook has started. */
export async function stopDetached(pid: number): Promise<void> {
  process.kill(pid);
  await until(`process ${pid} to end`, () => !existsSync(`/proc/${pid}/exe`));
}

/** Runs a program that must succeed, and returns what it printed. */
export async function run(program: string, args: string[], options: Options): Promise<string> {
  const { code, stdout, stderr } = await new Process(program, args, options).exit;
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${code}: ${stderr}`);
  return stdout;
}

/** Asks `look` again and again until it finds something. An error counts as not yet. */
export async function until<T>(what: string, look: () => T | Promise<T>): Promise<NonNullable<Exclude<T, false>>> {
  const deadline = performance.now() + PATIENCE_MS;
  let cause: unknown;
  while (performance.now() < deadline) {
    try {
      const found = await look();
      if (found) return found as NonNullable<Exclude<T, false>>;
    } catch (error) {
      cause = error;
    }
    await sleep(20);
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}

/** Waits until `look` finds exactly this. If it never does, the error's cause shows what it found last. */
export async function untilEqual<T>(what: string, look: () => T | Promise<T>, expected: T): Promise<void> {
  await until(what, async () => {
    assert.deepEqual(await look(), expected);
    return true;
  });
}
