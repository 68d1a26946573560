/** `npm run lint`: the formatters, the linters and the type checker. Warnings fail. */

import { buildWindow } from "./lib/build.js";
import { crossCargo, downloadLinter, installToolchain, LINUX, MACOS, WINDOWS } from "./lib/cross.js";
import { installNodePackages, runTool } from "./lib/npm.js";
import { filesIn, IS_LINUX, run } from "./lib/run.js";
import { installSystemPackages, TO_BUILD, TO_CROSS_COMPILE, TO_LINT } from "./lib/system-packages.js";

const TYPESCRIPT = ["crates/agents/src/opencode.js", "scripts", "tests", "ui/src"];
const CLIPPY = ["clippy", "--locked", "--workspace", "--all-targets"];
const STRICTLY = ["--", "-D", "warnings"];

/**
 * Clippy links nothing, so it is spared the C, which for macOS would need Apple's SDK. For Windows the tests' build
 * has to compile that anyway.
 */
const SYSTEMS = {
  [LINUX]: { LIBSQLITE3_SYS_USE_PKG_CONFIG: "1", SQLITE3_LIB_DIR: "/nonexistent" },
  [WINDOWS]: {},
  [MACOS]: { DOCS_RS: "1", CC_aarch64_apple_darwin: "true", AR_aarch64_apple_darwin: "true" },
};

run("cargo", ["fmt", "--all", "--check"]);
runTool("prettier", ["--check", ...TYPESCRIPT, ".github", "packaging"]);
runTool("oxlint", ["--deny-warnings", ...TYPESCRIPT]);
installNodePackages("ui");
runTool("tsc", ["--project", "."]);
buildWindow();

if (IS_LINUX) {
  installSystemPackages([...TO_BUILD, ...TO_LINT, ...TO_CROSS_COMPILE]);
  run("pyflakes3", ["tests/support"]);
  const folders = ["docs/examples", "packaging/linux", "tests/package"];
  run("shellcheck", [".ci/run", ...folders.flatMap((folder) => filesIn(folder, ".sh"))]);
  run(downloadLinter("actionlint"), [".github/workflows/ci.yml"]);
  run(downloadLinter("cargo-deny"), ["--locked", "check", "--deny", "warnings", "bans", "licenses", "sources"]);
  installToolchain();
  for (const [target, env] of Object.entries(SYSTEMS)) {
    crossCargo([...CLIPPY, "--target", target, ...STRICTLY], { env });
  }
} else {
  run("cargo", [...CLIPPY, ...STRICTLY]);
}
