/** A throw-away X11 desktop, and the hands and eyes of a human who sits at it. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { type Environment, Process, run, until } from "./process.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A widget, as a screen reader finds it. */
export interface Widget {
  role: string;
  name: string;
  description: string;
  text: string;
  awake: boolean;
  focused: boolean;
  showing: boolean;
  box: Box;
}

/** A window on screen, and everything in it. */
export interface Window extends Widget {
  widgets: Widget[];
}

export const SCREEN = { width: 1280, height: 800 };
const ACCESSIBILITY = join(import.meta.dirname, "accessibility.py");

export class Desktop {
  /** Removed when the desktop stops. */
  readonly folder = mkdtempSync(join(tmpdir(), "sayso-"));
  readonly env: Environment = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    LANG: "C.UTF-8",
    HOME: this.folder,
    XDG_RUNTIME_DIR: this.folder,
  };
  readonly #programs: Process[] = [];

  /** A display, a session bus and a window manager. It has no tray until a test launches one. */
  static async start(): Promise<Desktop> {
    const desktop = new Desktop();
    const screen = `${SCREEN.width}x${SCREEN.height}x24`;
    // In a network namespace every display number looks free, so a socket file would replace another display's.
    // Elsewhere `Screen` needs that file: Node 20 cannot reach the abstract socket.
    const unheard = ["-nolisten", "tcp", ...(process.env.OWN_NETWORK ? ["-nolisten", "unix"] : [])];
    const display = desktop.launch("Xvfb", ["-displayfd", "1", "-screen", "0", screen, ...unheard, "-noreset"]);
    desktop.env.DISPLAY = `:${await firstLine(display)}`;
    desktop.env.DBUS_SESSION_BUS_ADDRESS = await desktop.startBus("--session");
    desktop.launch("openbox", []);
    await until("the window manager", () => desktop.run("wmctrl", "-m"));
    return desktop;
  }

  async stop(): Promise<void> {
    for (const program of this.#programs.toReversed()) await program.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Starts a message bus, and returns its address. */
  startBus(configuration: string): Promise<string> {
    return firstLine(this.launch("dbus-daemon", [configuration, "--nofork", "--print-address"]));
  }

  /** Starts a program that ends with the desktop at the latest. */
  launch(program: string, args: string[]): Process {
    const child = new Process(program, args, { env: this.env });
    this.#programs.push(child);
    return child;
  }

  run(program: string, ...args: string[]): Promise<string> {
    return run(program, args, { env: this.env });
  }

  /** Sends real pointer and key events through the X server. */
  async xdotool(...args: (string | number)[]): Promise<string> {
    return (await this.run("xdotool", ...args.map(String))).trim();
  }

  async pointAt({ x, y, width, height }: Box, ...then: string[]): Promise<void> {
    await this.xdotool("mousemove", x + (width >> 1), y + (height >> 1), ...then);
  }

  async click(box: Box): Promise<void> {
    await this.pointAt(box, "click", "1");
  }

  /** The windows that the window manager shows, by id and title. */
  async titles(): Promise<{ id: string; title: string }[]> {
    const lines = (await this.run("wmctrl", "-l")).matchAll(/^(\S+)\s+\S+\s+\S+ (.*)$/gm);
    return [...lines].map(([, id = "", title = ""]) => ({ id: String(Number(id)), title }));
  }

  /** The id of the process whose window this is. */
  async ownerOf(id: string): Promise<number> {
    return Number(await this.xdotool("getwindowpid", id));
  }

  /** The windows on screen, as a screen reader finds them. One that changes meanwhile may be left out. */
  async windows(): Promise<Window[]> {
    const windows: [Widget, ...Widget[]][] = JSON.parse(await this.run("/usr/bin/python3", ACCESSIBILITY));
    return windows.map(([window, ...widgets]) => ({ ...window, widgets })).filter((window) => window.showing);
  }
}

async function firstLine(program: Process): Promise<string> {
  return (await until("a server to print its address", () => program.stdout.match(/^.+(?=\n)/)))[0];
}
