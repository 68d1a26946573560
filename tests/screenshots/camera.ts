/** Takes a picture of the virtual desktop, into `target/screenshots`. */

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { CHECKOUT } from "../support/checkout.ts";
import type { Box, Desktop } from "../support/desktop.ts";

export const FOLDER = join(CHECKOUT, "target/screenshots");
/** The theme fades a button in, and a page paints some time after it has loaded. */
const SETTLE_MS = 600;

/** Photographs the window with this id, or this part of the screen. */
export type Shoot = (what: string | Box, name: string) => Promise<void>;

/** Each picture's name ends in `variant`. */
export function camera(desktop: Desktop, variant: string): Shoot {
  mkdirSync(FOLDER, { recursive: true });
  return async (what, name) => {
    await sleep(SETTLE_MS);
    const part =
      typeof what === "string" ? [what] : ["root", "-crop", `${what.width}x${what.height}+${what.x}+${what.y}`];
    await desktop.run("import", "-window", ...part, "+repage", join(FOLDER, `${name}-${variant}.png`));
  };
}
