/** One desktop for each test file, and a new user at it for each test. */

import { after, test } from "node:test";

import { Desktop } from "./desktop.ts";
import { dialogGone } from "./dialog.ts";
import { Page } from "./page.ts";
import type { Process } from "./process.ts";
import { User } from "./user.ts";

const TIMEOUT_MS = 300_000;

export const desktop = await Desktop.start();
after(() => desktop.stop());

/** A test whose user has not started the app. */
export function withoutApp(promise: string, body: (user: User) => Promise<void>): void {
  test(promise, { timeout: TIMEOUT_MS }, async (context) => {
    const user = await User.at(desktop);
    context.after(async () => {
      await user.leave();
      await dialogGone(desktop);
    });
    await body(user);
  });
}

/** A test whose user has the app running. */
export function withApp(promise: string, body: (user: User, app: Process) => Promise<void>): void {
  withoutApp(promise, async (user) => body(user, await user.startApp()));
}

/** A test whose user has the window open, on the history. */
export function withWindow(promise: string, body: (user: User, page: Page) => Promise<void>): void {
  withoutApp(promise, async (user) => body(user, await Page.open(user)));
}
