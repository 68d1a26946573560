/** Sayso's window, from outside its page. */

import type { Desktop } from "./desktop.ts";
import { until } from "./process.ts";

export async function windowId(desktop: Desktop): Promise<string> {
  return (await until("the window", async () => (await desktop.titles()).find(({ title }) => title === "Sayso"))).id;
}
