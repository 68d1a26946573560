/** The clock starts before the hook is spawned, and stops when the X server has the dialog's text on its screen. */

import { setTimeout as sleep } from "node:timers/promises";

import { type Desktop, SCREEN } from "../support/desktop.ts";
import { dialogGone } from "../support/dialog.ts";
import type { Process } from "../support/process.ts";
import type { Screen } from "../support/screen.ts";
import type { User } from "../support/user.ts";
import { timed } from "./report.ts";

const MIDDLE = { x: SCREEN.width / 2 - 200, y: SCREEN.height / 2 - 30, width: 200, height: 60 };
/** Lets one run's notification and tray icon finish before the next begins. */
export const REST_MS = 400;

/** Smoothed letters have many shades, where a bare background or an unpainted window has few. */
function holdsText(pixels: Buffer): boolean {
  return new Set(pixels).size > 32;
}

/** Times one dialog in milliseconds, and withdraws it. No other window may cover the middle of the screen. */
export function dialogTimer(desktop: Desktop, screen: Screen, user: User) {
  return async (command: string, whileOpen = async (): Promise<void> => {}): Promise<number> => {
    await screen.shows(MIDDLE, (pixels) => !holdsText(pixels));
    await sleep(REST_MS);
    let hook!: Process;
    const time = await timed(() => {
      hook = user.hook(command);
      const unasked = hook.exit.then(({ stderr }) => Promise.reject(new Error(`no dialog came: ${stderr}`)));
      return Promise.race([screen.shows(MIDDLE, holdsText), unasked]);
    });
    await whileOpen();
    await hook.stop();
    await dialogGone(desktop);
    return time;
  };
}
