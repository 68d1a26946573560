/** Where the repository is. */

import { join } from "node:path";

export const CHECKOUT = join(import.meta.dirname, "../..");
