/** Photographs the dialog with each example request, the grants and the tray. */

import type { Desktop } from "../support/desktop.ts";
import { answer, button, dialogGone, dialogId, findAwakeDialog, findDialog } from "../support/dialog.ts";
import { examples } from "../support/requests.ts";
import { SshHost } from "../support/ssh.ts";
import { chooseInMenu, findInMenu, iconShows, startTray } from "../support/tray.ts";
import { SAYSO, type User } from "../support/user.ts";
import type { Shoot } from "./camera.ts";
import { writeExports } from "./made-up.ts";

export async function photographDialog(desktop: Desktop, user: User, shoot: Shoot): Promise<void> {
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
  };
  startTray(user);
  writeExports(user);
  user.hook("rm -rf data/exports");
  await shootDialog("three-buttons", "Deny");
  user.prompt("sayso allow delete in /home/dev/code/shop/data/exports for 20m");
  await shootDialog("grant", "Deny");
  user.prompt("sayso allow delete in data/exports for 20m");
  await answer(desktop, "Approve");
  user.prompt("sayso allow delete, overwrite in ~ for 1.5h\nsayso allow force-push on fix/*");
  await shootDialog("grants", "Deny");
  user.launch(SAYSO, "allow send on #reports for 8h --uses 3".split(" "));
  await shootDialog("grant-terminal", "Approve");
  await user.hookDeleting("notes/plan_b.md", "--limit", "2").exit;
  await iconShows(desktop, "granted");
  await desktop.pointAt((await findInMenu(desktop, /^Missed/)).box);
  await findInMenu(desktop, /^Allow once/);
  await shoot({ x: 0, y: 0, width: 760, height: 240 }, "tray");
  await chooseInMenu(desktop, /^Allow once/);
  await shootDialog("retry", "Deny");
  const typo = { event: "UserPromptSubmit", session_id: "1", message: "sayso allow delte in data/exports for 20m" };
  user.launch(SAYSO, ["hook", "goose"], JSON.stringify(typo));
  await shoot(await dialogId(desktop), "misread");
  await desktop.click(button(await findDialog(desktop), "Dismiss").box);
  await dialogGone(desktop);

  const host = await SshHost.start(desktop);
  await host.link(user);
  writeExports(host.user);
  host.user.hook("rm -rf data/exports");
  await shootDialog("remote", "Deny");
  user.launch(SAYSO, "allow --host devbox delete in /srv/shop/exports".split(" "));
  await shootDialog("remote-grant", "Deny");
  await host.stop();
}
