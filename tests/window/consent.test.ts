/** Grants in the window, and the first run. */

import assert from "node:assert/strict";
import { join } from "node:path";

import { answer, assertAsks, findAwakeDialog, texts } from "../support/dialog.ts";
import { desktop, withoutApp, withWindow } from "../support/fixture.ts";
import { Page } from "../support/page.ts";
import { pick } from "../support/picker.ts";
import { until } from "../support/process.ts";
import { assertPasses, SAYSO } from "../support/user.ts";

const LIVE = `[aria-label="Live grants"]`;

withWindow("a grant from the form is made by the dialog, counts down, covers a call and ends", async (user, page) => {
  user.write("data/march.csv");
  await page.go("Consent");
  await page.shows(LIVE, "No grant is live");
  await page.press("New grant");
  await page.press("Delete");
  await page.press("Choose");
  // An Enter that comes too late for the picker would press that button again.
  await page.run("document.activeElement.blur()");
  await pick(desktop, "Choose a folder", join(user.project, "data/"));
  await until("the folder", () => page.run(`return document.querySelector("input[aria-label=Folder]").value`));
  await page.choose("Lasts", "30 min");
  await page.type("Number of calls", "5");
  await page.press("Review");
  const dialog = texts(await findAwakeDialog(desktop, "Asked for in Sayso's window"));
  assert.ok(dialog.includes(join(user.project, "data")), dialog.join("\n"));
  assert.equal(await user.sayso("grants"), "");
  await answer(desktop, "Approve");

  await page.shows(
    LIVE,
    "Delete in ~/code/shop/data",
    "Any session · from this window · 0 of 5 uses",
    /2\d min \d+ s left/,
  );
  const [time] = await page.texts("[role=timer]");
  await until("the countdown", async () => (await page.texts("[role=timer]"))[0] !== time);
  await assertPasses(user.hook("rm data/march.csv"));
  await page.press("1 of 5 uses");
  await page.listsCalls("rm data/march.csv");
  await page.openCall("rm data/march.csv");
  await page.shows(`[aria-label="Covered by"]`, "Delete in ~/code/shop/data");

  await page.go("Consent");
  await page.press("Revoke");
  await page.shows(`[aria-label="Past grants"]`, "Delete in ~/code/shop/data", "Revoked");
  await page.shows(LIVE, "No grant is live");
  await assertAsks(desktop, user.hookDeleting("data/april.csv"));
  assert.match(await user.sayso("log", "--json"), /"source":"window"/);
});

withWindow("a form that is wrong or denied grants nothing, says why, and keeps what was typed", async (user, page) => {
  await page.go("Consent");
  await page.press("New grant");
  await page.press("Send");
  await page.type("Folder", "~/code/shpo");
  await page.press("Review");
  await page.shows("dialog [role=alert]", "There is no folder ~/code/shpo");
  await page.type("Folder", "~/code/shop");
  await page.press("Review");
  await page.shows("dialog [role=alert]", "needs a target");
  await page.type("Target", "#reports");
  await page.press("Review");
  await answer(desktop, "Deny", "#reports");
  await page.shows("dialog [role=alert]", "Nothing was granted, because the dialog was denied");
  assert.equal(await user.sayso("grants"), "");
});

withWindow("grants from elsewhere appear, and Revoke ends only its own", async (user, page) => {
  await page.go("Consent");
  for (const kind of ["delete", "discard", "overwrite"]) {
    const allow = user.launch(SAYSO, ["allow", kind]);
    await answer(desktop, "Approve");
    await allow.exit;
  }
  await page.shows(LIVE, "Overwrite in ~/code/shop", "from a terminal");
  await page.press("Revoke", `${LIVE} li:nth-child(2)`);
  await page.lists(`${LIVE} .covers`, ["Delete in ~/code/shop", "Overwrite in ~/code/shop"]);
  await page.press("Revoke all");
  await page.shows(LIVE, "No grant is live");
  assert.equal(await user.sayso("grants"), "");
});

withoutApp("the first run offers the demo, and is not shown again", async (user) => {
  const page = await Page.open(user, { firstRun: true });
  await page.press("Try a demo request");
  await answer(desktop, "Deny", "This is a demo");
  await page.shows("main", "You denied it");
  await page.press("Go to the history");
  await page.shows("[role=option]", "Delete 3 imaginary files", "Denied");
  await until("the welcome to be noted", () => user.has(join(user.home, ".sayso/window.json")));
  await page.run("window.isOld = true; location.reload()");
  await until("the new page", () => page.run("return !window.isOld"));
  await page.shows("h1", "History");
});
