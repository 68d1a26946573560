/** The window by real key presses alone, at its usual size and at its smallest. */

import assert from "node:assert/strict";

import { answer } from "../support/dialog.ts";
import { desktop, withWindow } from "../support/fixture.ts";
import type { Page } from "../support/page.ts";
import { addPast, MINUTE } from "../support/past.ts";
import { until } from "../support/process.ts";
import { windowId } from "../support/window.ts";

const CALLS = ["rm a.csv", "rm b.csv", "rm c.txt"].map((command, n) => ({ command, ago: n * MINUTE }));

/** The name of what has the focus. The body has none, since its text changes by itself. */
function focused(page: Page): Promise<string> {
  return page.run(`const at = document.activeElement;
    return at === document.body ? "" : (at.ariaLabel ?? (at.labels?.[0] ?? at).textContent)`);
}

async function press(page: Page, key: string, thenFocused: string): Promise<void> {
  await desktop.xdotool("key", key);
  await until(`the focus on ${thenFocused}`, async () => (await focused(page)).startsWith(thenFocused));
}

async function tabTo(page: Page, name: string): Promise<void> {
  for (let stops = 0; stops < 40; stops++) {
    const before = await focused(page);
    if (before.startsWith(name)) return;
    await desktop.xdotool("key", "Tab");
    await until("the focus to move", async () => (await focused(page)) !== before);
  }
  assert.fail(`Tab does not reach ${name}`);
}

withWindow("a call is found and read, and a grant made and revoked, without the pointer", async (user, page) => {
  await addPast(user, CALLS);
  await page.shows(".overview", "3 calls");
  await desktop.xdotool("windowactivate", "--sync", await windowId(desktop));
  await press(page, "ctrl+f", "Search the history");
  await desktop.xdotool("type", ".csv");
  await page.listsCalls("rm a.csv", "rm b.csv");
  await press(page, "Down", "Calls");
  await desktop.xdotool("key", "End");
  await page.shows(".detail", "rm b.csv");
  await press(page, "Return", "The call in full");
  await tabTo(page, "Copy the command");
  await desktop.xdotool("key", "Return");
  await page.shows("[role=status]", "copied");
  await press(page, "Escape", "Calls");
  await desktop.xdotool("key", "Escape");
  await page.shows(".overview", "2 calls");
  // That Escape moves the focus in the next frame, which would take it from the search.
  await page.nextFrame();
  // A capital, as under Caps Lock.
  await press(page, "ctrl+F", "Search the history");
  await desktop.xdotool("key", "ctrl+v");
  await page.listsCalls("rm b.csv");
  await press(page, "Escape", "Search the history");
  await tabTo(page, "Outcome");
  await desktop.xdotool("key", "Down");
  await page.shows(".filters", "Missed");
  await page.shows("main", "No call matches");

  await desktop.xdotool("key", "ctrl+2");
  await page.shows("h1", "Consent");
  await tabTo(page, "New grant");
  await press(page, "Return", "Delete");
  await press(page, "Escape", "New grant");
  await press(page, "Return", "Delete");
  await desktop.xdotool("key", "space");
  await tabTo(page, "Folder");
  await desktop.xdotool("type", "~/code/shop");
  await desktop.xdotool("key", "Return");
  await answer(desktop, "Approve");
  await page.shows(".grant", "Delete in ~/code/shop");
  await page.lists("dialog", []);
  await desktop.xdotool("windowactivate", "--sync", await windowId(desktop));
  await tabTo(page, "Revoke");
  await desktop.xdotool("key", "space");
  await page.shows("main", "No grant is live");
});

withWindow(
  "at the smallest size no view spills sideways, and the detail takes the list's place",
  async (user, page) => {
    await addPast(user, [...CALLS, { command: `rm ${"long".repeat(500)}`, object: "long".repeat(500), ago: 0 }]);
    await desktop.xdotool("windowsize", "--sync", await windowId(desktop), 440, 380);
    await until("the small window", async () => (await page.run("return innerWidth")) === 440);
    const spills = `return [...document.querySelectorAll("body, main, main > *, .side, .card")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1).map((element) => element.className)`;
    await page.openCall("rm long");
    await page.listsCalls();
    assert.deepEqual(await page.run(spills), []);
    await page.press("Close");
    await page.press("Overview");
    await page.shows(".overview", "4 calls");
    const views = { Consent: "No grant", Rules: "Force-push", Agents: "Sayso itself", Settings: "Prune" };
    for (const [view, words] of Object.entries(views)) {
      await page.go(view);
      await page.shows("main", words);
      assert.deepEqual(await page.run(spills), [], view);
    }
  },
);

withWindow("Down stays in the search while an input method is composing", async (user, page) => {
  await addPast(user, CALLS);
  await page.listsCalls(...CALLS.map((call) => call.command));
  const down = `const search = document.querySelector("[type=search]");
    search.focus();
    search.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", isComposing: arguments[0], bubbles: true }));
    return document.activeElement === search;`;
  assert.deepEqual([await page.run(down, true), await page.run(down, false)], [true, false]);
});
