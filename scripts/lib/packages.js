/** Wraps the binaries that `build` left in packages. Nothing is compiled again. */

import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { EXE, SAYSO, SAYSO_APP } from "./build.js";
import { runTool } from "./npm.js";
import { at, fail, filesIn, IS_LINUX, read } from "./run.js";

export const BUNDLES = "target/release/bundle";

/** What `packaging/tauri.conf.json` expects to find. */
const PARTS = at(BUNDLES, "parts");

/** @type {Partial<Record<NodeJS.Platform, Record<string, string>>>} The bundler's formats, and their files' endings. */
const FORMATS = { linux: { deb: ".deb", rpm: ".rpm" }, darwin: { dmg: ".dmg" }, win32: { nsis: "-setup.exe" } };

/**
 * Leaves this system's packages in `target/packages`.
 * @returns {string[]} Their paths.
 */
export function makePackages() {
  const formats = FORMATS[process.platform] ?? fail("Sayso has packages for Linux, macOS and Windows.");
  bundle(Object.keys(formats));
  const folder = at("target/packages");
  empty(folder);
  for (const file of Object.entries(formats).flatMap(([format, end]) => filesIn(join(BUNDLES, format), end))) {
    renameSync(file, join(folder, basename(file)));
  }
  return filesIn("target/packages", "");
}

/**
 * Runs Tauri's bundler, which leaves each format in its own folder under `BUNDLES`.
 * @param {string[]} formats
 * @returns {void}
 */
export function bundle(formats) {
  empty(at(BUNDLES));
  mkdirSync(PARTS);
  copyFileSync(SAYSO, join(PARTS, `sayso-${read("rustc", ["--print", "host-tuple"]).trim()}${EXE}`));
  const configs = [at("packaging/tauri.conf.json")];
  if (IS_LINUX) {
    for (const shell of ["bash", "fish", "zsh"]) writeFileSync(join(PARTS, shell), completions(shell));
    configs.push(JSON.stringify(forLinux()));
  }
  // Patching would rewrite the app in place, for an updater that Sayso does not have.
  const flags = ["--ci", "--no-binary-patching", ...configs.flatMap((config) => ["--config", config])];
  runTool("tauri", ["bundle", ...flags, "--bundles", ...formats], {
    cwd: at("src-tauri"),
    env: { CARGO_TARGET_DIR: at("target") },
  });
}

/**
 * @param {string} shell
 * @returns {string} The script that completes `sayso` in it.
 */
export function completions(shell) {
  return read(SAYSO, ["completions", shell]);
}

/**
 * The package's name, and what it needs beside what the bundler adds: GTK, WebKitGTK and the tray's library. The C
 * library's version depends on the machine that linked the app.
 * @returns {object}
 */
function forLinux() {
  const named = readFileSync(SAYSO_APP, "latin1").matchAll(/\0GLIBC_2\.(\d+)(?=\0)/g);
  const glibc = `2.${Math.max(...Array.from(named, ([, minor]) => Number(minor)))}`;
  const deb = { depends: [`libc6 (>= ${glibc})`, "libgtk-layer-shell0"] };
  const rpm = { depends: [`libc.so.6(GLIBC_${glibc})(64bit)`, "libgtk-layer-shell.so.0()(64bit)"] };
  return { productName: "sayso", bundle: { linux: { deb, rpm } } };
}

/**
 * @param {string} folder
 * @returns {void}
 */
function empty(folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
}
