/** What `npm run screenshots` runs: the dialog and the window, in GNOME's light and dark themes. */

import { join } from "node:path";

import { Desktop } from "../support/desktop.ts";
import { User } from "../support/user.ts";
import { camera, FOLDER, type Shoot } from "./camera.ts";
import { photographDialog } from "./dialog.ts";
import { photographWindow } from "./window.ts";

type Subject = (desktop: Desktop, user: User, shoot: Shoot) => Promise<void>;

async function photograph(theme: "light" | "dark", subject: Subject): Promise<void> {
  const desktop = await Desktop.start();
  const user = await User.at(desktop);
  const settings = ["gtk-font-name=Cantarell 11", `gtk-application-prefer-dark-theme=${theme === "dark"}`];
  const hinting = ["gtk-xft-antialias=1", "gtk-xft-hintstyle=hintslight", "gtk-xft-rgba=none", "gtk-xft-dpi=98304"];
  user.write(join(user.home, ".config/gtk-3.0/settings.ini"), ["[Settings]", ...settings, ...hinting].join("\n"));
  await desktop.xdotool("mousemove", 0, 0);
  await subject(desktop, user, camera(desktop, theme));
  await user.leave();
  await desktop.stop();
}

const names = process.argv.slice(2);
for (const [name, subject] of Object.entries({ dialog: photographDialog, window: photographWindow })) {
  if (names.length > 0 && !names.includes(name)) continue;
  await Promise.all([photograph("light", subject), photograph("dark", subject)]);
}
console.log(`The screenshots are in ${FOLDER}`);
