/** A throw-away Windows, which is Wine on the virtual desktop, and a user who runs the real programs in it. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { CHECKOUT } from "../support/checkout.ts";
import { type Box, Desktop, SCREEN } from "../support/desktop.ts";
import type { Button } from "../support/dialog.ts";
import { type Environment, Process, run, until } from "../support/process.ts";
import { iconShows } from "../support/tray.ts";
import type { Entry } from "../support/user.ts";

const CROSS = join(CHECKOUT, "target/cross");
/** A prefix that has been set up. Its registry is copied, and its system files are shared. */
const TEMPLATE = process.env.WINEPREFIX ?? join(CROSS, "wine");
export const SAYSO = join(CROSS, "x86_64-pc-windows-gnu/debug/sayso.exe");
export const SAYSO_APP = join(dirname(SAYSO), "sayso-app.exe");
/** Keeps Wine from offering to download Mono and Gecko, and from making menu entries. */
export const NO_EXTRAS = "mscoree,mshtml,winemenubuilder.exe=";
const DIALOG_CLASS = "#32770";
/** The taskbar's first icon. Wine 8 does not tell an app where that is, so no click opens its menu. */
const TRAY = { x: SCREEN.width - 20, y: SCREEN.height - 20, width: 20, height: 20 };

/** A window or a control, as `look.c` finds it. */
export interface Widget {
  role: string;
  text: string;
  awake: boolean;
  focused: boolean;
  onTop: boolean;
  /** Of text that scrolls: its lines as they wrap, and how many are scrolled out at the top. */
  lines: number;
  linesAbove: number;
  box: Box;
}

export interface Window extends Widget {
  widgets: Widget[];
}

/** Registry values by key, as a `.reg` file writes them. */
export type Settings = Record<string, string[]>;

/** Wine's own desktop has a taskbar, and moves the focus by Windows' rules instead of the window manager's. */
const OWN_DESKTOP: Settings = {
  "Software\\Wine\\Explorer": ['"Desktop"="shell"'],
  "Software\\Wine\\Explorer\\Desktops": [`"shell"="${SCREEN.width}x${SCREEN.height}"`],
};

export class Windows {
  readonly desktop: Desktop;
  readonly #prefix: string;
  readonly #env: Environment;
  readonly #programs: Process[] = [];
  readonly #hooks: Process[] = [];

  private constructor(desktop: Desktop) {
    this.desktop = desktop;
    this.#prefix = join(desktop.folder, "wine");
    const wine = { WINEPREFIX: this.#prefix, WINEDEBUG: "-all", WINEDLLOVERRIDES: NO_EXTRAS };
    this.#env = { ...desktop.env, ...wine, USER: "dev" };
    // Wine's processes leave the group that started them.
    process.once("exit", () => this.#kill());
  }

  static async start(settings: Settings = {}): Promise<Windows> {
    const windows = new Windows(await Desktop.start());
    await windows.#install({ ...OWN_DESKTOP, ...settings }).catch(async (error) => {
      await windows.stop();
      throw error;
    });
    return windows;
  }

  async #install(settings: Settings): Promise<void> {
    const within = (path: string): string => join(this.#prefix, path);
    for (const folder of ["drive_c", "dosdevices"]) mkdirSync(within(folder), { recursive: true });
    for (const file of ["system.reg", "userdef.reg", "user.reg", ".update-timestamp"]) {
      copyFileSync(join(TEMPLATE, file), within(file));
    }
    const keys = Object.entries(settings).map(([key, values]) => [`[${key.replaceAll("\\", "\\\\")}]`, ...values]);
    writeFileSync(within("user.reg"), `\n${keys.flat().join("\n")}\n`, { flag: "a" });
    symlinkSync(join(TEMPLATE, "drive_c/windows"), within("drive_c/windows"));
    symlinkSync("../drive_c", within("dosdevices/c:"));
    symlinkSync("/", within("dosdevices/z:"));
    mkdirSync(this.#path(""), { recursive: true });

    const source = join(import.meta.dirname, "look.c");
    await this.desktop.run("x86_64-w64-mingw32-gcc", "-Wall", "-Werror", "-o", within("drive_c/look.exe"), source);
    // Wine's own services start with the first program, and hold its output open until the end.
    this.launch("notepad", []);
    await until("Wine's desktop", async () => (await this.desktop.titles()).length > 0);
    await this.find("Notepad");
  }

  async stop(): Promise<void> {
    this.#kill();
    await Promise.all(this.#programs.map((program) => program.stop()));
    await this.desktop.stop();
  }

  launch(program: string, args: string[], input?: string, more: Environment = {}): Process {
    const child = new Process("wine", [program, ...args], { env: { ...this.#env, ...more }, input });
    this.#programs.push(child);
    return child;
  }

  run(program: string, ...args: string[]): Promise<string> {
    return run("wine", [program, ...args], { env: this.#env });
  }

  iconShows(state: Parameters<typeof iconShows>[1]): Promise<void> {
    return iconShows(this.desktop, state, TRAY);
  }

  /** Writes a file in `C:\code`. It has no other copy, so deleting it is Tier 0. */
  write(name: string): void {
    mkdirSync(dirname(this.#path(name)), { recursive: true });
    writeFileSync(this.#path(name), "the only copy\n");
  }

  /** Puts a shell command to the hook, as Claude Code does, each time from a new session. Nothing runs the command. */
  hook(command: string, { folder = "shop", limit = 600 } = {}): Process {
    const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
    const payload = { ...call, session_id: randomUUID(), cwd: `C:\\code\\${folder}` };
    const hook = this.launch(SAYSO, ["hook", "claude", "--limit", String(limit)], JSON.stringify(payload));
    this.#hooks.push(hook);
    return hook;
  }

  async endHooks(): Promise<void> {
    await Promise.all(this.#hooks.filter((hook) => hook.running).map((hook) => hook.stop()));
  }

  /** Puts the deletion of a new file to the hook. */
  hookDeleting(name: string, options: { limit?: number } = {}): Process {
    this.write(`shop/${name}`);
    return this.hook(`rm ${name}`, options);
  }

  /** Waits for the history to hold a command that names `file`, and returns how it ended. */
  outcome(file: string): Promise<string> {
    return until(`the history to name ${file}`, async () => {
      const lines = (await this.run(SAYSO, "log", "--json")).split("\n").filter(Boolean);
      return lines.map((line): Entry => JSON.parse(line)).find(({ command }) => command?.includes(file))?.outcome;
    });
  }

  /** From front to back. */
  async windows(): Promise<Window[]> {
    const lines = (await this.run("C:\\look.exe")).split("\n").filter(Boolean);
    return lines.map((line): [Widget, ...Widget[]] => JSON.parse(line)).map(([it, ...widgets]) => ({ ...it, widgets }));
  }

  /** Waits for a window of this class, of which `ready` holds. */
  find(role: string, ready: (window: Window) => unknown = () => true, what = role): Promise<Window> {
    return until(what, async () => (await this.windows()).find((window) => window.role === role && ready(window)));
  }

  /** Waits for a dialog that says `words`, and of which `ready` holds. */
  dialog(words: string, ready: (dialog: Window) => unknown = () => true): Promise<Window> {
    return this.find(DIALOG_CLASS, (dialog) => says(dialog, words) && ready(dialog), `a dialog that says ${words}`);
  }

  awakeDialog(words: string): Promise<Window> {
    return this.dialog(words, (dialog) => button(dialog, "Approve").awake);
  }

  /** Clicks a button, and waits until that dialog has closed, which can be after its hook has ended. */
  async answer(name: Button | "OK", words: string): Promise<void> {
    const dialog = await this.dialog(words, (found) => button(found, name === "OK" ? name : "Approve").awake);
    await this.desktop.click(button(dialog, name).box);
    await until(`${name} to close the dialog`, async () => !(await this.#dialogs()).some((open) => says(open, words)));
  }

  async dialogGone(): Promise<void> {
    await until("the dialog to close", async () => (await this.#dialogs()).length === 0);
  }

  async #dialogs(): Promise<Window[]> {
    return (await this.windows()).filter(({ role }) => role === DIALOG_CLASS);
  }

  #kill(): void {
    spawnSync("wineserver", ["--kill"], { env: this.#env });
  }

  #path(name: string): string {
    return join(this.#prefix, "drive_c/code", name);
  }
}

function says({ widgets }: Window, words: string): boolean {
  return widgets.some(({ text }) => text.includes(words));
}

export function button(dialog: Window, name: string): Widget {
  const found = dialog.widgets.find(({ role, text }) => role === "Button" && text === name);
  assert.ok(found, `the dialog has no button called ${name}`);
  return found;
}

/** The parts that scroll: the details, then each pane. */
export function cards(dialog: Window): Widget[] {
  return dialog.widgets.filter(({ role }) => role.toUpperCase() === "RICHEDIT50W");
}
