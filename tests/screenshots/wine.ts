/** Photographs the Windows dialog with short, long, Japanese and hostile calls, at 100% and 150%. */

import { SAYSO, type Settings, Windows } from "../wine/windows.ts";
import { camera } from "./camera.ts";

const HUNDREDS = Array.from({ length: 500 }, (_, index) => `${index + 1}.csv`);
const FILES = ["notes/plan.md", "notes/prices.md", "data/app.db", "資料/決算.md", ...HUNDREDS];
const COMMANDS = {
  short: "rm -rf notes data && npm run seed",
  long: HUNDREDS.slice(0, 200)
    .map((file, index) => (index === 150 ? "rm -rf notes data" : `wc -l ${file}`))
    .join("\n"),
  several: "rm -rf notes && terraform destroy && npm publish",
  japanese: "rm -r 資料 # ２０２６年度　取締役会（下書き）",
  hostile: "rm -r notes 'a\u{202e}txt.exe' '<a href=\"x\">&y</a> {\\rtf1\\v z} %s' \u{1b}[2J",
  word: `rm -r notes ${"abcdefghij".repeat(300)}END`,
  hundreds: HUNDREDS.map((file) => `rm ${file}`).join("; "),
};

/** Windows' own fonts cannot be had, so others of about their size stand in. */
function looks(dpi: number): Settings {
  const font = Buffer.alloc(92);
  font.writeInt32LE(-12, 0);
  font.writeInt32LE(400, 16);
  font.write("Noto Sans CJK JP", 28, "utf16le");
  return {
    "Control Panel\\Desktop": [`"LogPixels"=dword:${dpi.toString(16).padStart(8, "0")}`],
    "Control Panel\\Desktop\\WindowMetrics": [`"MessageFont"=hex:${font.toString("hex").match(/../g)?.join()}`],
    "Software\\Wine\\Fonts": [String.raw`"Path"="Z:\\usr\\share\\wine\\fonts"`],
    "Software\\Wine\\Fonts\\Replacements": ['"Consolas"="Noto Sans Mono CJK JP"'],
  };
}

async function photograph(dpi: number): Promise<void> {
  const windows = await Windows.start(looks(dpi));
  const shoot = camera(windows.desktop, `${dpi}dpi`);
  const shootDialog = async (name: string): Promise<void> =>
    shoot((await windows.awakeDialog("")).box, `windows-${name}`);
  try {
    FILES.forEach((file) => windows.write(`R&D/${file}`));
    for (const [name, command] of Object.entries(COMMANDS)) {
      const queued = name === "several" ? 3 : 1;
      for (let place = 0; place < queued; place++) windows.hook(command, { folder: "R&D" });
      await shootDialog(name);
      await windows.endHooks();
      await windows.dialogGone();
    }
    windows.launch(SAYSO, ["demo"]);
    await shootDialog("demo");
  } finally {
    await windows.stop();
  }
}

for (const dpi of [96, 144]) await photograph(dpi);
