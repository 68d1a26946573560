/** `npm run build`: leaves `sayso` and `sayso-app` in `target/release`. */

import { build } from "./lib/build.js";

build();
