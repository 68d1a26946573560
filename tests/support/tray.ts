/** A tray in the screen's corner, and Sayso's icon and menu in it. */

import type { Desktop, Widget } from "./desktop.ts";
import { until } from "./process.ts";
import { Screen } from "./screen.ts";
import type { User } from "./user.ts";

const TRAY = { x: 0, y: 0, width: 32, height: 32 };
/** The icons' colours, as the screen stores them. */
const COLOURS = { idle: "e48435", waiting: "11c2f5", granted: "69a226" };

export function startTray(user: User): void {
  user.launch("trayer", "--edge top --align left --widthtype pixel --width 32 --height 32".split(" "));
}

export async function iconShows(desktop: Desktop, state: keyof typeof COLOURS, tray = TRAY): Promise<void> {
  const screen = await Screen.of(desktop);
  const colour = Buffer.from(COLOURS[state], "hex");
  await until(`the ${state} icon`, async () => (await screen.pixels(tray)).includes(colour)).finally(() =>
    screen.close(),
  );
}

/** The menu's items that are on screen. */
async function items(desktop: Desktop): Promise<Widget[]> {
  const widgets = (await desktop.windows()).flatMap((window) => window.widgets);
  return widgets.filter(({ role, showing }) => role.startsWith("menu") && showing);
}

/** Waits for an item, and opens the menu whenever it is closed. */
export function findInMenu(desktop: Desktop, name: RegExp): Promise<Widget> {
  return until(`${name} in the menu`, async () => {
    const shown = await items(desktop);
    if (shown.length === 0) await desktop.click(TRAY);
    return shown.find((item) => name.test(item.name));
  });
}

/** While the menu is open, it takes every click. */
export async function closeMenu(desktop: Desktop): Promise<void> {
  await desktop.xdotool("key", "Escape");
  await until("the menu to close", async () => (await items(desktop)).length === 0);
}

/** Presses an item, then one in its submenu, and so on. */
export async function chooseInMenu(desktop: Desktop, ...names: RegExp[]): Promise<void> {
  for (const name of names) await desktop.click((await findInMenu(desktop, name)).box);
}
