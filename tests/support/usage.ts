/** What a running program takes of the machine, as Linux counts it. */

import { readdirSync, readFileSync } from "node:fs";

/** Reads a file of each of a process's threads. One that has just ended is left out. */
function ofEachThread(pid: number, file: string): string[] {
  return readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
    try {
      return readFileSync(`/proc/${pid}/task/${thread}/${file}`, "utf8");
    } catch {
      return [];
    }
  });
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

export function children(pid: number): number[] {
  return (ofEachThread(pid, "children").join(" ").match(/\d+/g) ?? []).map(Number);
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

/** How often its threads have left the processor. It stands still while they all sleep. */
export function switches(pid: number): number {
  const statuses = ofEachThread(pid, "status").join();
  return sum([...statuses.matchAll(/voluntary_ctxt_switches:\s*(\d+)/g)].map(([, count]) => Number(count)));
}
