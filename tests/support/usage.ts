/** What a running program takes of the machine, as Linux counts it. */

import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

function unlessEnded(file: string): string[] {
  try {
    return [readFileSync(file, "utf8")];
  } catch {
    return [];
  }
}

/** Reads a file of each of a process's threads. One that has just ended is left out. */
function ofEachThread(pid: number, file: string): string[] {
  return readdirSync(`/proc/${pid}/task`).flatMap((thread) => unlessEnded(`/proc/${pid}/task/${thread}/${file}`));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function children(pid: number): number[] {
  return (ofEachThread(pid, "children").join(" ").match(/\d+/g) ?? []).map(Number);
}

/** The command line of each child. One that has just ended is left out. */
export function childCommands(pid: number): string[] {
  return children(pid).flatMap((child) => unlessEnded(`/proc/${child}/cmdline`));
}

/** The resident memory that no file backs, of a process and all that it has started. */
export function anonymousMiB(pid: number): number {
  const ownKiB = Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/RssAnon:\s*(\d+)/)?.[1]);
  return ownKiB / 1024 + sum(children(pid).map(anonymousMiB));
}

export function openFiles(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).length;
}

export function threads(pid: number): number {
  return readdirSync(`/proc/${pid}/task`).length;
}

/** For each thread, how often it has left the processor. */
function switches(pid: number): Map<string, number> {
  return new Map(
    ofEachThread(pid, "status").map((status) => {
      const counts = [...status.matchAll(/voluntary_ctxt_switches:\s*(\d+)/g)].map(([, count]) => Number(count));
      return [status.match(/^Pid:.*/m)![0], sum(counts)];
    }),
  );
}

/** How often its threads wake in the next `ms`. One that ends has woken to do so. */
export async function wakeUps(pid: number, ms: number): Promise<number> {
  const before = switches(pid);
  await sleep(ms);
  const after = switches(pid);
  const ended = [...before.keys()].filter((thread) => !after.has(thread));
  return ended.length + sum([...after].map(([thread, count]) => count - (before.get(thread) ?? 0)));
}
