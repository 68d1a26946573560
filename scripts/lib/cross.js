/**
 * Checking Windows and macOS from Linux. A second Rust, from conda-forge, has the three systems' standard libraries.
 * It builds into one folder, so that build scripts and macros are compiled once for all three.
 */

import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

import { buildWindow } from "./build.js";
import { at, fail, run, succeeds } from "./run.js";
import { installSystemPackages, TO_CROSS_COMPILE } from "./system-packages.js";

export const LINUX = "x86_64-unknown-linux-gnu";
export const WINDOWS = "x86_64-pc-windows-gnu";
export const MACOS = "aarch64-apple-darwin";

const RUST_VERSION = "1.96.0";
const RUST = at("target/tools", `rust-${RUST_VERSION}`);
const LLD = join(RUST, "lib/rustlib", LINUX, "bin/gcc-ld");
const LINTER_VERSIONS = { actionlint: "1.7.12", "cargo-deny": "0.19.0" };

/**
 * Runs a program, and all that it starts, at fixed addresses. Debian's Wine reserves none ahead, so now and then a
 * heap at a random one covers a page that Windows programs need, and the program does not start.
 */
export const FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"];

const CARGO = {
  PATH: `${join(RUST, "bin")}${delimiter}${process.env["PATH"]}`,
  CARGO_TARGET_DIR: at("target/cross"),
  CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER: "cc",
  // MinGW's own linker is several times slower.
  CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS: `-C link-arg=-fuse-ld=lld -C link-arg=-B${LLD}`,
  CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER: [...FIXED_ADDRESSES, "wine"].join(" "),
};

/** The overrides keep Wine from offering to download Mono and Gecko, and from adding to the user's menus. */
export const WINE = {
  WINEPREFIX: at("target/cross/wine"),
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  WINEDEBUG: "-all",
  DISPLAY: "",
  WAYLAND_DISPLAY: "",
};

const FOR_WINE = [
  ["--locked", "--target", WINDOWS, "--workspace"],
  // The policy's tests need this feature. Without it in both runs, most crates would be compiled twice.
  ["--features", "sayso-paths/sample"],
  // None of these tests gives it a large input.
  ["--config", "profile.dev.package.sayso-policy.opt-level=0"],
].flat();

/** The crates' tests that can run under Wine, which has no git: of the policy's, only `systems` does without. */
export const WINE_TESTS = [
  [...FOR_WINE, "--exclude", "sayso-policy", "--tests"],
  [...FOR_WINE, "--test", "systems"],
];

/**
 * Runs the second toolchain's Cargo, which `installToolchain` provides.
 * @param {string[]} args
 * @param {import("./run.js").Options} [options]
 * @returns {void}
 */
export function crossCargo(args, options) {
  run("cargo", args, { ...options, env: { ...CARGO, ...options?.env } });
}

/**
 * Installs packages from conda-forge into a folder, unless it has `program`.
 * @param {string} folder
 * @param {string} program
 * @param {string[]} packages
 * @returns {string} The program's path.
 */
function installFromConda(folder, program, packages) {
  const path = join(folder, "bin", program);
  if (existsSync(path)) return path;
  if (process.arch !== "x64") fail("The checks of other systems need an x86-64 machine.");
  if (!succeeds("micromamba --version")) fail(`\`${program}\` comes from conda-forge: install micromamba first.`);
  const only = ["--override-channels", "--channel", "conda-forge", "--no-deps"];
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", folder, ...only, ...packages]);
  return path;
}

/**
 * @param {keyof typeof LINTER_VERSIONS} name
 * @returns {string} The linter's path.
 */
export function downloadLinter(name) {
  const version = LINTER_VERSIONS[name];
  return installFromConda(at("target/tools", `${name}-${version}`), name, [`${name}=${version}`]);
}

/** @returns {void} */
export function downloadToolchain() {
  const packages = ["rust", "rust-src", `rust-std-${LINUX}`, `rust-std-${MACOS}`];
  const pinned = packages.map((name) => `${name}=${RUST_VERSION}`);
  installFromConda(RUST, "cargo", pinned);
}

/**
 * Installs the second toolchain. conda-forge has no standard library for MinGW, so that is built from its source.
 * @returns {void}
 */
export function installToolchain() {
  installSystemPackages(TO_CROSS_COMPILE);
  downloadToolchain();
  const installed = join(RUST, "lib/rustlib", WINDOWS);
  if (existsSync(installed)) return;

  // Outside the repository, where Cargo finds no workspace to join.
  const cwd = mkdtempSync(join(tmpdir(), "sayso-"));
  const env = { RUSTC_BOOTSTRAP: "1", CARGO_TARGET_DIR: cwd, CARGO_PROFILE_RELEASE_OPT_LEVEL: "1" };
  crossCargo(["init", "--quiet", "--lib", "--name", "empty", "--vcs", "none"], { cwd });
  crossCargo(["build", "--release", "-Zbuild-std=std,panic_abort,test", "--target", WINDOWS], { cwd, env });

  const [built, lib] = [join(cwd, WINDOWS, "release/deps"), join(`${installed}.new`, "lib")];
  mkdirSync(lib, { recursive: true });
  for (const name of readdirSync(built).filter((file) => /^lib(?!empty).*\.(rlib|rmeta)$/.test(file))) {
    copyFileSync(join(built, name), join(lib, name));
  }
  for (const name of ["rsbegin", "rsend"]) {
    const source = join(RUST, "lib/rustlib/src/rust/library/rtstartup", `${name}.rs`);
    run(join(RUST, "bin/rustc"), ["--target", WINDOWS, "--emit=obj", "-o", join(lib, `${name}.o`), source], { env });
  }
  renameSync(`${installed}.new`, installed);
  rmSync(cwd, { recursive: true });
}

/**
 * Leaves the Windows programs and their tests in `target/cross`.
 * @returns {void}
 */
export function buildForWindows() {
  installToolchain();
  buildWindow();
  // Built along with the tests, the programs share their dependencies' features, and so their build.
  for (const tests of WINE_TESTS) crossCargo(["build", ...tests, "--bins"]);
}

/**
 * Makes the Windows that the tests run in.
 * @returns {void}
 */
export function installWinePrefix() {
  const library = join(WINE.WINEPREFIX, "drive_c/windows/system32/bcryptprimitives.dll");
  if (existsSync(library)) return;
  mkdirSync(WINE.WINEPREFIX, { recursive: true });
  run("wineboot", ["--init"], { env: WINE });
  run("wineserver", ["--wait"], { env: WINE });
  // Later Wines have it.
  if (existsSync(library)) return;
  run("x86_64-w64-mingw32-gcc", ["-shared", "-o", library, at("scripts/lib/bcryptprimitives.c"), "-ladvapi32"]);
}
