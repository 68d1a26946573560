/** `npm run package`: leaves this system's packages in `target/packages`. */

import { build } from "./lib/build.js";
import { makePackages } from "./lib/packages.js";

build();
console.log(`\nThe packages are:\n  ${makePackages().join("\n  ")}`);
