/** The documented command that installs Sayso from a git URL. It installs the last commit. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { CHECKOUT } from "../support/checkout.ts";
import { desktop } from "../support/fixture.ts";
import { User } from "../support/user.ts";
import { Machine } from "./machine.ts";

const [COMMAND] = readFileSync(join(CHECKOUT, "docs/install.md"), "utf8").match(/^npx .*git\+URL$/m)!;

test("installed from git, Sayso raises a dialog, records the click and opens its window", async (context) => {
  const user = await User.at(desktop);
  context.after(() => user.leave());
  const machine = await Machine.of(user);
  const [repository, temporary] = [join(desktop.folder, "sayso.git"), "/var/tmp/build"];
  await desktop.run("git", "-c", "safe.directory=*", "clone", "--quiet", "--bare", CHECKOUT, repository);
  await machine.run("mkdir", temporary);

  // The tools, their settings and the compiled dependencies are the developer's, as the machine's view of them.
  const borrowed = {
    CARGO_HOME: join(homedir(), ".cargo"),
    RUSTUP_HOME: join(homedir(), ".rustup"),
    npm_config_userconfig: join(homedir(), ".npmrc"),
    ...process.env,
    CARGO_BUILD_BUILD_DIR: join(CHECKOUT, "target"),
  };
  const own = { HOME: user.home, TMPDIR: temporary, XDG_DATA_HOME: "", npm_config_cache: join(user.home, ".npm") };
  const words = COMMAND.replace("URL", pathToFileURL(repository).href).split(" ");
  const { code, stdout, stderr } = await machine.launch(words, "", { ...borrowed, ...own }).exit;
  assert.equal(code, 0, stdout + stderr);
  assert.deepEqual(
    readdirSync(machine.path(temporary)).filter((name) => name.startsWith("sayso")),
    [],
  );

  for (const folder of [repository, join(user.home, ".npm")]) rmSync(folder, { recursive: true });
  await machine.hide(CHECKOUT);
  user.env.PATH = `${join(user.home, ".local/bin")}:${user.env.PATH}`;
  assert.match(await machine.run("readelf", "--dynamic", join(user.home, ".local/bin/sayso")), /no dynamic section/);
  assert.equal(
    await machine.run("desktop-file-validate", join(user.home, ".local/share/applications/sayso.desktop")),
    "",
  );
  await machine.run("sayso", "install", "claude");
  await machine.assertSaysoWorks();
});
