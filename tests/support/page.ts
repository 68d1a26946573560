/** The real app's window, driven through WebKit's WebDriver. Things are found by what they say. */

import assert from "node:assert/strict";
import { join } from "node:path";

import { freePort } from "./ports.ts";
import { until, untilEqual } from "./process.ts";
import { SAYSO_APP, type User } from "./user.ts";

/** The key under which WebDriver returns an element. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** Runs in the page. While a sheet is open, only what is in it can be used. */
const FIND = `
  const [selector, name, within] = arguments;
  const root = document.querySelector("dialog[open]") ?? document.querySelector(within);
  const nameOf = (element) => element.ariaLabel ?? (element.labels?.[0] ?? element).textContent;
  return [...root.querySelectorAll(selector)].find((element) => nameOf(element).trim().startsWith(name)) ?? null;`;

export class Page {
  readonly #session: string;

  private constructor(session: string) {
    this.#session = session;
  }

  /** Starts the app with its window open. Unless it is the first run, that shows the history. */
  static async open(user: User, { firstRun = false } = {}): Promise<Page> {
    if (!firstRun) user.write(join(user.home, ".sayso/window.json"), `{"welcomed":true}`);
    const port = await freePort();
    user.launch("env", ["TAURI_WEBVIEW_AUTOMATION=true", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`]);
    const driver = `http://127.0.0.1:${port}`;
    await until("the driver", () => send("GET", `${driver}/status`));
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary: SAYSO_APP, args: [] } } };
    const { sessionId } = await send("POST", `${driver}/session`, { capabilities });
    const page = new Page(`${driver}/session/${sessionId}`);
    await page.shows("nav", "History");
    return page;
  }

  /** Runs the body of a function in the page, and waits for any promise that it returns. */
  run(script: string, ...args: unknown[]) {
    return send("POST", `${this.#session}/execute/sync`, { script, args });
  }

  /** Waits until the page has done what it put off until its next frame. */
  async nextFrame(): Promise<void> {
    await this.run("return new Promise(requestAnimationFrame)");
  }

  /** What each of these elements shows, with white space evened out. */
  texts(selector: string): Promise<string[]> {
    const shown = "[...document.querySelectorAll(arguments[0])].filter((element) => element.checkVisibility())";
    return this.run(`return ${shown}.map((element) => element.innerText.replace(/\\s+/g, " ").trim())`, selector);
  }

  /** Waits until one of these elements says each of `words`. */
  async shows(selector: string, ...words: (string | RegExp)[]): Promise<void> {
    const says = (text: string) => words.every((w) => (typeof w === "string" ? text.includes(w) : w.test(text)));
    await until(`${selector} to say ${words.join(" and ")}`, async () => {
      const texts = await this.texts(selector);
      assert.ok(texts.some(says), `it says ${JSON.stringify(texts)}`);
      return true;
    });
  }

  /** Waits until these elements say exactly this. */
  lists(selector: string, expected: string[]): Promise<void> {
    return untilEqual(`${selector} to be as expected`, () => this.texts(selector), expected);
  }

  /** Waits until the history lists exactly these commands. */
  listsCalls(...commands: string[]): Promise<void> {
    return this.lists("[role=option] code", commands);
  }

  /** Clicks the button or the box whose name starts so, once it is neither disabled nor busy. */
  press(name: string, within = "body"): Promise<void> {
    const ready = "button:enabled:not([aria-disabled=true]), [type=checkbox]";
    return this.#use(ready, name, within, (at) => send("POST", `${at}/click`, {}));
  }

  go(view: string): Promise<void> {
    return this.press(view, "nav");
  }

  /** Clicks a call in the history, and waits for its detail. */
  async openCall(command: string): Promise<void> {
    await this.#use("[role=option] code", command, "body", (at) => send("POST", `${at}/click`, {}));
    await this.shows(".detail", command);
  }

  /** Replaces what a field holds, key by key. */
  type(label: string, text: string): Promise<void> {
    const [control, release, backspace] = ["\uE009", "\uE000", "\uE003"];
    return this.#use("input:not([type=checkbox]), textarea", label, "body", async (at) => {
      await send("POST", `${at}/value`, { text: `${control}a${release}${backspace}` });
      if (text) await send("POST", `${at}/value`, { text });
    });
  }

  /** Chooses the option of a menu that starts so. */
  choose(label: string, option: string): Promise<void> {
    return this.#use(`[aria-label="${label}"] > option`, option, "body", (at) => send("POST", `${at}/click`, {}));
  }

  async #use(selector: string, name: string, within: string, use: (at: string) => Promise<unknown>): Promise<void> {
    await until(`${name} among ${selector}`, async () => {
      const element = await this.run(FIND, selector, name, within);
      if (element) await use(`${this.#session}/element/${element[ELEMENT]}`);
      return element;
    });
  }
}

async function send(method: string, url: string, body?: object) {
  const { value } = await (await fetch(url, { method, body: JSON.stringify(body) })).json();
  if (value?.error) throw new Error(`${value.error}: ${value.message}`);
  return value;
}
