/** Photographs the dialog with each example request, the grants, the tray and the window, in GNOME's light and dark themes. */

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { photographWindow } from "./screenshots-window.ts";
import { Desktop } from "./support/desktop.ts";
import { answer, button, dialogGone, dialogId, findAwakeDialog, findDialog } from "./support/dialog.ts";
import { examples } from "./support/requests.ts";
import { SshHost } from "./support/ssh.ts";
import { chooseInMenu, findInMenu, iconShows, startTray } from "./support/tray.ts";
import { SAYSO, User } from "./support/user.ts";

const FOLDER = fileURLToPath(new URL("../target/screenshots", import.meta.url));
/** The theme fades a button in, and a page paints some time after it has loaded. */
const SETTLE_MS = 600;

type Shoot = (id: string, name: string, ...crop: string[]) => Promise<void>;
type Subject = (desktop: Desktop, user: User, shoot: Shoot) => Promise<void>;

async function photograph(theme: "light" | "dark", subject: Subject): Promise<void> {
  const desktop = await Desktop.start();
  const user = await User.at(desktop);
  const shoot: Shoot = async (id, name, ...crop) => {
    await sleep(SETTLE_MS);
    await desktop.run("import", "-window", id, ...crop, join(FOLDER, `${name}-${theme}.png`));
  };
  const settings = ["gtk-font-name=Cantarell 11", `gtk-application-prefer-dark-theme=${theme === "dark"}`];
  const hinting = ["gtk-xft-antialias=1", "gtk-xft-hintstyle=hintslight", "gtk-xft-rgba=none", "gtk-xft-dpi=98304"];
  user.write(join(user.home, ".config/gtk-3.0/settings.ini"), ["[Settings]", ...settings, ...hinting].join("\n"));
  await desktop.xdotool("mousemove", 0, 0);
  await subject(desktop, user, shoot);
  await user.leave();
  await desktop.stop();
}

async function photographDialog(desktop: Desktop, user: User, shoot: Shoot): Promise<void> {
  await user.startApp();

  for (const [name, request] of Object.entries(examples(user.project))) {
    const queue = name === "several" ? [request, request, request] : [request];
    const sockets = await Promise.all(queue.map((each) => user.ask(each)));
    await findAwakeDialog(desktop);
    await shoot(await dialogId(desktop), name);
    sockets.forEach((socket) => socket.destroy());
    await dialogGone(desktop);
  }

  const shootDialog = async (name: string, choice: "Approve" | "Deny"): Promise<void> => {
    await findAwakeDialog(desktop);
    await shoot(await dialogId(desktop), name);
    await answer(desktop, choice);
    await desktop.xdotool("mousemove", 600, 0);
    await dialogGone(desktop);
  };
  startTray(user);
  for (const month of ["march", "april", "may"]) user.write(`data/exports/${month}.csv`, "figures\n".repeat(90_000));
  user.hook("rm -rf data/exports");
  await shootDialog("three-buttons", "Deny");
  user.prompt("sayso allow delete in /home/dev/code/shop/data/exports for 20m");
  await shootDialog("grant", "Deny");
  user.prompt("sayso allow delete in data/exports for 20m");
  await answer(desktop, "Approve");
  await dialogGone(desktop);
  user.prompt("sayso allow delete, overwrite in ~ for 1.5h\nsayso allow force-push on fix/*");
  await shootDialog("grants", "Deny");
  user.launch(SAYSO, "allow send on #reports for 8h --uses 3".split(" "));
  await shootDialog("grant-terminal", "Approve");
  await user.hookDeleting("notes/plan_b.md", "--limit", "2").exit;
  await iconShows(desktop, "granted");
  await desktop.pointAt((await findInMenu(desktop, /^Missed/)).box);
  await findInMenu(desktop, /^Allow once/);
  await shoot("root", "tray", "-crop", "760x240+0+0");
  await chooseInMenu(desktop, /^Allow once/);
  await shootDialog("retry", "Deny");
  const typo = { event: "UserPromptSubmit", session_id: "1", message: "sayso allow delte in data/exports for 20m" };
  user.launch(SAYSO, ["hook", "goose"], JSON.stringify(typo));
  await shoot(await dialogId(desktop), "misread");
  await desktop.click(button(await findDialog(desktop), "Dismiss").box);
  await dialogGone(desktop);

  const host = await SshHost.start(desktop);
  await host.link(user);
  for (const month of ["march", "april", "may"])
    host.user.write(`data/exports/${month}.csv`, "figures\n".repeat(90_000));
  host.user.hook("rm -rf data/exports");
  await shootDialog("remote", "Deny");
  user.launch(SAYSO, "allow --host devbox delete in /srv/shop/exports".split(" "));
  await shootDialog("remote-grant", "Deny");
  await host.stop();
}

mkdirSync(FOLDER, { recursive: true });
const names = process.argv.slice(2);
for (const [name, subject] of Object.entries({ dialog: photographDialog, window: photographWindow })) {
  if (names.length > 0 && !names.includes(name)) continue;
  await Promise.all([photograph("light", subject), photograph("dark", subject)]);
}
console.log(`The screenshots are in ${FOLDER}`);
