/** `npm run fuzz -- walk|directives [OPTION…]`: runs libFuzzer until its first finding, or for ten minutes. */

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { SEEDS } from "./lib/fuzz-seeds.js";
import { at, fail, read, requireLinux, run } from "./lib/run.js";

/** What libFuzzer steers by. Tracing comparisons too would halve its speed, and the seeds hold the keywords. */
const COVERAGE = ["level=4", "inline-8bit-counters", "pc-table"];
/** The timeout is past the policy's own time budget, which a call may use up once for each of its two walks. */
const OPTIONS = ["-max_total_time=600", "-max_len=4096", "-timeout=10", "-rss_limit_mb=1024", "-print_final_stats=1"];

const [target = "", ...options] = process.argv.slice(2);
const seeds = SEEDS.get(target) ?? fail(`name what to fuzz: ${[...SEEDS.keys()].join(" or ")}`);
requireLinux();

// With a `--target`, the flags do not reach build scripts, which have no libFuzzer to link to.
const host = read("rustc", ["--print", "host-tuple"]).trim();
const flags = ["passes=sancov-module", ...COVERAGE.map((option) => `llvm-args=-sanitizer-coverage-${option}`)];
const what = ["--package", "sayso-fuzz", "--features", "libfuzzer-sys", "--bin", target];
run("cargo", ["build", "--locked", "--profile", "fuzz", "--target", host, "--target-dir", at("target"), ...what], {
  env: { RUSTFLAGS: flags.map((flag) => `-C ${flag}`).join(" ") },
});

const folder = at("target/fuzzing", target);
rmSync(join(folder, "root"), { recursive: true, force: true });
for (const name of ["corpus", "findings"]) mkdirSync(join(folder, name), { recursive: true });
for (const [number, seed] of [...new Set(seeds())].entries()) writeFileSync(join(folder, "corpus", `${number}`), seed);

// The fuzzer changes its root folder, for which it must be root in a namespace of its own.
const fuzzer = [at("target", host, "fuzz", target), "-artifact_prefix=findings/", ...OPTIONS, ...options, "corpus"];
run("unshare", ["--map-root-user", "env", "--ignore-environment", ...fuzzer], { cwd: folder });
