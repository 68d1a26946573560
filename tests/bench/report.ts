/** Takes samples, and prints them as a row of a Markdown table. */

import { cpus, loadavg } from "node:os";

export function printTitle(title: string): void {
  console.log(`\n${title}: ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}\n`);
}

export function printHeader(title: string): void {
  printTitle(title);
  console.log("| Measure | Runs | Median | 90th percentile | Worst | Target |\n|---|---|---|---|---|---|");
}

/** Runs `sample`, which returns milliseconds, `runs` times in turn. */
export async function measure(
  name: string,
  runs: number,
  sample: () => Promise<number>,
  target?: number,
): Promise<void> {
  const times: number[] = [];
  while (times.length < runs) times.push(await sample());
  times.sort((a, b) => a - b);
  const at = (share: number): number => times[Math.ceil(share * runs) - 1] ?? Number.NaN;
  const figures = [0.5, 0.9, 1].map((share) => `${at(share).toFixed(1)} ms`);
  const verdict = target === undefined ? "" : `${target} ms, ${at(0.5) <= target ? "met" : "missed"}`;
  console.log(`| ${[name, runs, ...figures, verdict].join(" | ")} |`);
}

/** How many milliseconds `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
