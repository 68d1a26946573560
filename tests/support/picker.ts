/** GTK's file picker, used by keyboard. */

import type { Desktop } from "./desktop.ts";
import { until } from "./process.ts";

export async function pickerId(desktop: Desktop, title: string): Promise<string> {
  return (await until("the picker", async () => (await desktop.titles()).find((each) => each.title === title))).id;
}

/** Types a whole path into the picker with this title, and accepts it. A last Enter may reach the page. */
export async function pick(desktop: Desktop, title: string, path: string): Promise<void> {
  await desktop.xdotool("windowactivate", "--sync", await pickerId(desktop, title));
  // Until the picker has read the folder, it completes the path wrongly or ignores Enter.
  await until("the picker to hold the path", async () => {
    await desktop.xdotool("key", "ctrl+l", "ctrl+a", "type", path);
    await desktop.xdotool("key", "Delete");
    const picker = (await desktop.windows()).find(({ name }) => name === title);
    return picker?.widgets.some(({ text }) => text === path);
  });
  await until("the picker to close", async () => {
    const open = (await desktop.titles()).some((each) => each.title === title);
    if (open) await desktop.xdotool("key", "Return", "sleep", 0.3);
    return !open;
  });
}
