/** `npm run test:agents`: real agents, held by the release binaries and driven by a scripted model. */

import { build } from "./lib/build.js";
import { installNodePackages } from "./lib/npm.js";
import { fail, requireLinux, succeeds } from "./lib/run.js";
import { TO_ISOLATE, TO_TEST } from "./lib/system-packages.js";
import { runTests, testsIn } from "./lib/tests.js";

/** A network namespace has only loopback. Any user but root needs a user namespace to make one. */
const UNSHARE = ["unshare", "--net", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];

requireLinux();
build([...TO_TEST, ...TO_ISOLATE]);
if (!succeeds(`${UNSHARE.join(" ")} true`)) {
  fail(
    `the agents must reach nothing but loopback, and \`${UNSHARE.join(" ")}\` is not allowed here: run this as root.`,
  );
}
installNodePackages("tests/agents");
const wrapper = [...UNSHARE, "sh", "-c", 'ip link set lo up && OWN_NETWORK=1 exec "$@"', "sh"];
runTests(testsIn("tests/agents"), { wrapper });
