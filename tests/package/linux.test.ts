/** The .deb and the .rpm, from installing to removing, with the checkout out of sight. */

import assert from "node:assert/strict";
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CHECKOUT } from "../support/checkout.ts";
import { answer } from "../support/dialog.ts";
import { desktop, withoutApp } from "../support/fixture.ts";
import { assertPasses, assertRefused, REASON, type User } from "../support/user.ts";
import { Machine } from "./machine.ts";

const DOWNLOADS = join(desktop.folder, "packages");
cpSync(join(CHECKOUT, "target/packages"), DOWNLOADS, { recursive: true });
const [DEB, RPM] = [".deb", ".rpm"].map((end) =>
  join(
    DOWNLOADS,
    readdirSync(DOWNLOADS).find((it) => it.endsWith(end))!,
  ),
);

const APT = ["apt-get", "--yes", "--no-install-recommends"];
const DISCONNECT = "~/.sayso/bin/sayso uninstall";
const COMMON_FILES = [
  "/usr/bin/sayso",
  "/usr/bin/sayso-app",
  "/usr/share/applications/sayso.desktop",
  "/usr/share/bash-completion/completions/sayso",
  "/usr/share/fish/vendor_completions.d/sayso.fish",
  "/usr/share/icons/hicolor/48x48/apps/sayso-app.png",
  "/usr/share/icons/hicolor/scalable/apps/sayso-app.svg",
];

/** A machine on which `command` has installed Sayso, and whose user has connected Claude Code. */
async function installed(user: User, ...command: string[]): Promise<Machine> {
  const machine = await Machine.of(user);
  await machine.hide(CHECKOUT);
  assert.match(await machine.run(...command), /run `sayso install`/);
  await machine.run("sayso", "install", "claude");
  return machine;
}

function assertLists(listing: string, expected: string[]): void {
  const missing = expected.filter((line) => !listing.split(/\r?\n/).includes(line));
  assert.deepEqual(missing, [], listing);
}

withoutApp("installed with apt, Sayso raises a dialog, records the click and opens its window", async (user) => {
  const machine = await installed(user, ...APT, "install", DEB);
  assertLists(await machine.run("dpkg", "-L", "sayso"), [...COMMON_FILES, "/usr/share/zsh/vendor-completions/_sayso"]);
  assert.equal(await machine.run("desktop-file-validate", "/usr/share/applications/sayso.desktop"), "");
  await machine.assertSaysoWorks();
});

withoutApp("through an upgrade the running app answers, and agents take up the new one", async (user) => {
  const machine = await installed(user, ...APT, "install", DEB);
  const app = machine.launch(["sayso-app", "--hidden"]);
  await user.appAnswers();

  const next = join(user.home, "next");
  await machine.run("dpkg-deb", "--raw-extract", DEB, next);
  const control = join(next, "DEBIAN/control");
  writeFileSync(control, readFileSync(control, "utf8").replace(/^Version: .*/m, "$&+1"));
  for (const name of ["sayso", "sayso-app"]) appendFileSync(join(next, "usr/bin", name), "next");
  await machine.run("dpkg-deb", "-Znone", "--build", next);
  assert.doesNotMatch(await machine.run(...APT, "install", `${next}.deb`), /sayso (un)?install/);

  assert.equal((await machine.event("UserPromptSubmit", { prompt: "go on" }).exit).code, 0);
  for (const name of ["sayso", "sayso-app"]) {
    assert.equal(
      readFileSync(join(user.home, ".sayso/bin", name))
        .subarray(-4)
        .toString(),
      "next",
    );
  }
  assert.ok(app.running);
  await machine.assertSaysoWorks();
  assert.equal((await app.exit).code, 0);
});

withoutApp("removed with apt, it locks no agent out, and says how to disconnect them", async (user) => {
  const machine = await installed(user, ...APT, "install", DEB);
  const login = join(user.home, ".config/autostart/sayso.desktop");
  user.write(login, `[Desktop Entry]\nType=Application\nName=Sayso\nExec=${user.home}/.sayso/bin/sayso-app\n`);
  assertLists(await machine.run(...APT, "remove", "sayso"), [`  ${DISCONNECT}`]);
  assert.ok(!existsSync(machine.path("/usr/bin/sayso")));
  const removed = /Sayso was removed or moved from `\/usr\/bin\/sayso`/;

  // The copies still ask.
  const app = machine.launch([join(user.home, ".sayso/bin/sayso-app"), "--hidden"]);
  await user.appAnswers();
  const denied = machine.hookDeleting("notes.txt");
  await answer(desktop, "Deny");
  await assertRefused(denied, removed);
  await app.stop();

  // As `apt autoremove` would.
  await machine.run("dpkg", "--remove", "--force-depends", "libwebkit2gtk-4.1-0");
  await assertPasses(machine.hook("git status && ls"));
  const unasked = machine.hookDeleting("other.txt");
  await assertRefused(unasked, REASON.unavailable);
  await assertRefused(unasked, removed);
  assertLists(unasked.stderr, [DISCONNECT]);

  await machine.run("sh", "-c", DISCONNECT);
  assert.deepEqual([user.has(join(user.home, ".claude")), user.has(login)], [false, false]);
});

withoutApp("the .rpm holds the same, and says the same when it is removed but not replaced", async (user) => {
  // Debian's rpm knows of none of the libraries that are here.
  const rpm = ["rpm", "--dbpath", join(user.home, "rpm"), "--nodeps"];
  const machine = await installed(user, ...rpm, "--install", "--force-debian", RPM);
  assertLists(await machine.run("rpm", "-qlp", RPM), [...COMMON_FILES, "/usr/share/zsh/site-functions/_sayso"]);
  const libraries = ["libgtk-3.so.0()(64bit)", "libwebkit2gtk-4.1.so.0()(64bit)"];
  assertLists(await machine.run("rpm", "-qRp", RPM), libraries);
  assert.match(await machine.run("sayso-app", "--version"), /^sayso-app \d/);
  assert.doesNotMatch(await machine.run(...rpm, "--reinstall", "--force-debian", RPM), /sayso (un)?install/);
  assertLists(await machine.run(...rpm, "--erase", "--force-debian", "sayso"), [`  ${DISCONNECT}`]);
});
