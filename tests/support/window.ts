/** Sayso's window, from outside its page. */

import type { Desktop } from "./desktop.ts";
import { until } from "./process.ts";

export async function windowId(desktop: Desktop): Promise<string> {
  return (await until("the window", async () => (await desktop.titles()).find(({ title }) => title === "Sayso"))).id;
}

/** Waits until the window shows the page of the first run, and returns its id. */
export async function welcomeWindowId(desktop: Desktop): Promise<string> {
  await until("the page", async () => JSON.stringify(await desktop.windows()).includes("Try a demo request"));
  return windowId(desktop);
}
