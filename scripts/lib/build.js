/** Builds the window's page, the hook and the app. Each step does nothing when its work is already done. */

import { runTool } from "./npm.js";
import { at, fail, isStale, run, succeeds } from "./run.js";
import { installSystemPackages, TO_BUILD } from "./system-packages.js";

export const EXE = process.platform === "win32" ? ".exe" : "";
export const SAYSO = at("target/release", `sayso${EXE}`);
export const SAYSO_APP = at("target/release", `sayso-app${EXE}`);

const RELEASE = ["--release", "--locked", "--target-dir", at("target")];

/** @type {Partial<Record<NodeJS.Platform, string[]>>} The hook starts for every tool call, and these speed that up. */
const QUICK_START = {
  // No loader, no relocations, and the code of ordinary calls in one place.
  linux: ["target-feature=+crt-static", "relocation-model=static", `link-arg=-T${at("hook-client/hot.ld")}`],
  // No frameworks that only the app's code calls.
  darwin: ["link-arg=-Wl,-dead_strip_dylibs"],
};

/**
 * Leaves `sayso` and `sayso-app` in `target/release`.
 * @param {import("./system-packages.js").Need[]} [alsoNeeded] Installed together with what the build needs.
 * @returns {void}
 */
export function build(alsoNeeded = []) {
  checkCompilers();
  installSystemPackages([...TO_BUILD, ...alsoNeeded]);
  buildWindow();
  buildHook();
  run("cargo", ["build", ...RELEASE, "--package", "sayso-app"]);
}

/** @returns {void} */
function checkCompilers() {
  if (!succeeds("cargo --version")) fail("Sayso is built with Rust: install it from https://rustup.rs first.");
  if (process.platform === "darwin" && !succeeds("xcode-select --print-path")) {
    fail("Sayso needs Apple's compiler: run `xcode-select --install` first.");
  }
  // Visual Studio's compiler is on no PATH.
  const finder = '"%ProgramFiles(x86)%\\Microsoft Visual Studio\\Installer\\vswhere.exe"';
  if (process.platform === "win32" && !succeeds(`${finder} -products * -find VC\\Tools\\**\\link.exe | findstr link`)) {
    fail("Sayso needs Microsoft's compiler: install Visual Studio's Build Tools, with “Desktop development with C++”.");
  }
}

/**
 * Leaves the window's page in `ui/dist`.
 * @returns {void}
 */
export function buildWindow() {
  // Rewriting the window's files would have Cargo rebuild the app.
  const sources = ["ui/index.html", "ui/src", "ui/package-lock.json", "icons"].map((path) => at(path));
  if (isStale(at("ui/dist/index.html"), sources)) runTool("vite", ["build", "ui", "--assetsInlineLimit=0"]);
}

/**
 * Leaves `sayso` in `target/release`.
 * @param {string[]} [flags] More flags for the compiler.
 * @returns {void}
 */
export function buildHook(flags = []) {
  const quick = (QUICK_START[process.platform] ?? []).flatMap((option) => ["-C", option]);
  run("cargo", ["rustc", ...RELEASE, "--package", "sayso", "--bin", "sayso", "--", ...quick, ...flags]);
}
