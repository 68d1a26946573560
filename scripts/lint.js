/** `npm run lint`: the formatters, the linters and the type checker. Warnings fail. */

import { run } from "./lib/run.js";
import { runTool } from "./lib/steps.js";
import { installSystemPackages, TO_BUILD, TO_LINT } from "./lib/system-packages.js";

const TYPESCRIPT = ["crates/agents/src/opencode.js", "scripts", "tests", "ui/src"];

run("cargo", ["fmt", "--all", "--check"]);
runTool("prettier", ["--check", ...TYPESCRIPT]);
runTool("oxlint", ["--deny-warnings", ...TYPESCRIPT]);
runTool("tsc", ["--project", "."]);
installSystemPackages([...TO_BUILD, ...TO_LINT]);
run("pyflakes3", ["tests/support"]);
run("shellcheck", [".ci/run", "docs/examples/check-gws-auth.sh"]);
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"]);
