/** What the page cannot do, whatever text it is shown and whatever script it runs. */

import assert from "node:assert/strict";
import { createServer } from "node:net";

import { assertAsks, findAwakeDialog } from "../support/dialog.ts";
import { desktop, withWindow } from "../support/fixture.ts";
import type { Page } from "../support/page.ts";
import { listenAnywhere } from "../support/ports.ts";
import { action, request } from "../support/requests.ts";

/** Invokes a command of Tauri's as a script in the page could, and says how that ended. */
function invoke(page: Page, command: string, payload: object): Promise<string> {
  return page.run(`return __TAURI_INTERNALS__.invoke(...arguments).then(() => "done", String)`, command, payload);
}

withWindow("markup and hidden characters in a call stay text, and its secrets are masked", async (user, page) => {
  const markup = `<img src=x onerror="document.title='run'"><b>bold</b>`;
  const command = `rm ${markup} 'a\u{202e}txt.exe' \u{1b}[2J --token hunter2`;
  const worst = action({ summary: markup, object: "a\nTarget /tmp", rule: markup, steps: [command] });
  await user.ask(request(`${user.project}/<i>x\u{202e}`, command, [worst]), 1);
  await page.shows(".askers", markup);
  // It pushes the list down when it comes.
  await page.shows(".missed", "Allow once");
  await page.openCall(`rm ${markup}`);
  await page.shows(".detail pre", `rm ${markup} 'a\\u{202e}txt.exe' \\u{1b}[2J --token [masked]`);
  await page.shows(".detail", "Object a\\nTarget /tmp", "<i>x\\u{202e}");
  assert.deepEqual(await page.texts("main :is(img, b, i)"), []);
  const whole = await page.run("return document.documentElement.outerHTML");
  assert.deepEqual(
    ["\u{202e}", "\u{1b}", "hunter2", "<title>run"].filter((text) => whole.includes(text)),
    [],
  );
});

withWindow("a script in the page can ask, and cannot answer", async (user, page) => {
  const hook = user.hookDeleting("notes.txt");
  await findAwakeDialog(desktop, "notes.txt");
  await page.shows("[role=option]", "Waiting");
  const id = await page.run(`return document.querySelector("[role=option]").dataset.call`);
  assert.match(await invoke(page, "call", { name: "approve", argument: id }), /no command/);

  const form = { classes: ["delete"], folder: user.project, target: "", minutes: 15, uses: "" };
  const asks = { propose: form, stop_asking: id, offer_retry: id };
  for (const [name, argument] of Object.entries(asks)) {
    await page.run(`__TAURI_INTERNALS__.invoke("call", arguments[0]).catch(() => {})`, { name, argument });
  }
  await findAwakeDialog(desktop, "1 of ");
  assert.ok(hook.running);
  await assertAsks(desktop, hook, "notes.txt");
  assert.equal(await user.sayso("grants"), "");
  assert.ok(!user.has("../../.sayso/config.toml"));

  for (const command of ["window|close", "event|emit", "menu|new", "tray|new", "webview|create_webview_window"]) {
    assert.match(await invoke(page, `plugin:${command}`, {}), /not allowed/, command);
  }
});

withWindow("the page reaches no server, and takes no markup from a script", async (_user, page) => {
  let connections = 0;
  const server = createServer((socket) => {
    connections += 1;
    socket.destroy();
  });
  const url = `http://127.0.0.1:${await listenAnywhere(server.unref())}/`;

  const refused = await page.run(
    `const violation = () => new Promise((resolve) =>
       addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective), { once: true }));
     const attempts = [
       () => fetch(arguments[0]),
       () => (new Image().src = arguments[0]),
       () => (document.createElement("p").innerHTML = "<b>"),
     ];
     return (async () => {
       const directives = [];
       for (const attempt of attempts) directives.push((await Promise.all([violation(), Promise.try(attempt).catch(() => {})]))[0]);
       return directives;
     })();`,
    url,
  );
  assert.deepEqual(refused, ["connect-src", "img-src", "require-trusted-types-for"]);
  await page.run("open(arguments[0]); location.href = arguments[0]", url);
  await page.go("Consent");
  await page.shows("h1", "Consent");
  assert.equal(connections, 0);
  server.close();
});
