/** `npm run setup`: builds Sayso and installs it for this user. What it installs needs nothing of this folder. */

import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

import { build, SAYSO, SAYSO_APP } from "./lib/build.js";
import { bundle, BUNDLES, completions, makePackages } from "./lib/packages.js";
import { at, run } from "./lib/run.js";

const BIN = join(homedir(), ".local/bin");

/**
 * Replaces a file in one step, which works on a program that is running too.
 * @param {string} path
 * @param {string | Buffer} content
 * @param {number} [mode]
 * @returns {void}
 */
function place(path, content, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, content, { mode });
  renameSync(`${path}.new`, path);
}

/**
 * @param {string} program
 * @returns {string} Its path as a desktop entry's `Exec`, whose own escapes are undone before its quoting is.
 */
function asExec(program) {
  const quoted = `"${program.replaceAll(/["$\\`]/g, "\\$&")}"`;
  return quoted.replaceAll("\\", "\\\\").replaceAll("%", "%%");
}

/** @returns {void} */
function onLinux() {
  const [app, share] = [join(BIN, "sayso-app"), process.env["XDG_DATA_HOME"] || join(homedir(), ".local/share")];
  place(app, readFileSync(SAYSO_APP), 0o755);
  place(join(BIN, "sayso"), readFileSync(SAYSO), 0o755);
  // The desktop's own PATH may lack the folder.
  const entry = readFileSync(at("packaging/linux/sayso.desktop"), "utf8").replace(/(?<=^Exec=).*/m, () => asExec(app));
  place(join(share, "applications/sayso.desktop"), entry);
  place(join(share, "icons/hicolor/scalable/apps/sayso-app.svg"), readFileSync(at("icons/sayso.svg")));
  place(join(share, "bash-completion/completions/sayso"), completions("bash"));
  place(join(share, "fish/vendor_completions.d/sayso.fish"), completions("fish"));
}

/** @returns {void} */
function onMac() {
  bundle(["app"]);
  const [app, link] = [join(homedir(), "Applications/Sayso.app"), join(BIN, "sayso")];
  for (const old of [app, link]) rmSync(old, { recursive: true, force: true });
  run("ditto", [at(BUNDLES, "macos/Sayso.app"), app]);
  mkdirSync(BIN, { recursive: true });
  symlinkSync(join(app, "Contents/MacOS/sayso"), link);
}

build();
if (process.platform === "win32") {
  for (const installer of makePackages()) run(installer, ["/S"]);
  console.log("\nSayso is installed. Open a new terminal, which will have it on its PATH.");
} else {
  (process.platform === "darwin" ? onMac : onLinux)();
  const isOnPath = process.env["PATH"]?.split(delimiter).includes(BIN);
  console.log(`\nSayso is installed in ${BIN}.${isOnPath ? "" : " Add that folder to your PATH."}`);
}
console.log("`sayso demo` shows the dialog, and `sayso install` connects your agents.");
