/** `npm run test:windows`: the Windows build under Wine. First the crates' own tests, then the programs. */

import { buildForWindows, crossCargo, FIXED_ADDRESSES, installWinePrefix, WINE, WINE_TESTS } from "./lib/cross.js";
import { requireLinux, run } from "./lib/run.js";
import { installSystemPackages, TO_BUILD, TO_CROSS_COMPILE, TO_RUN_WINDOWS, TO_TEST } from "./lib/system-packages.js";
import { runTests, testsIn } from "./lib/tests.js";

requireLinux();
installSystemPackages([...TO_BUILD, ...TO_TEST, ...TO_CROSS_COMPILE, ...TO_RUN_WINDOWS]);
buildForWindows();
installWinePrefix();
for (const tests of WINE_TESTS) crossCargo(["test", "--no-fail-fast", ...tests], { env: WINE });
// The tests below copy the prefix, which is whole only once its server has ended.
run("wineserver", ["--wait"], { env: WINE });
runTests([...testsIn("tests/wine"), "tests/package/windows.test.ts"], { env: WINE, wrapper: FIXED_ADDRESSES });
