/** Ready-made requests that stretch the dialog's layout. They are only ever shown. */

export type Request = ReturnType<typeof request>;
type Action = typeof DELETE;

const DELETE = {
  class: "delete",
  effect: "ask",
  rule: "delete-files",
  summary: "delete 14 files",
  target: "~/code/shop on this computer",
  object: "notes/, data/app.db",
  loss: loss("38 MB. None of it is in git. Last changed 12 minutes ago.") as object | null,
  steps: ["npm run reset", "rm -rf notes data"],
  preview: null as string | null,
  reason: "There is no other copy, and rm does not use the trash.",
  safer: "Commit them first.",
  extent: "unknown" as string | object,
};

const DISCARD = action({
  class: "discard",
  rule: "git-reset-hard",
  summary: "discard changes to 2 files",
  object: "src/cart.ts, src/checkout.ts",
  loss: loss("96 changed lines that were never committed."),
  steps: ["git reset --hard origin/main"],
  preview: "src/cart.ts     | 71 ++++++++++++----\nsrc/checkout.ts | 25 +++--",
  reason: "Git keeps no copy of uncommitted changes.",
});

const SEND = action({
  class: "send",
  rule: "gmail-api-send",
  summary: "send mail to 2 people",
  target: "Gmail",
  object: "sales@example.com, support@example.com",
  loss: null,
  steps: ["./announce.sh", "gws gmail +send --to sales@example.com,support@example.com --subject 'New prices'"],
  preview: "Subject: New prices\n\nFrom Monday every plan costs 20% less.",
  reason: "Sent mail cannot be recalled.",
});

export function loss(text: string) {
  return { files: 0, bytes: 0, commits: 0, text };
}

export function action(fields: Partial<Action>): Action {
  return { ...DELETE, ...fields };
}

export function request(cwd: string, command: string, actions: Action[], demo = false) {
  const agent = { agent: "claude", agent_name: "Claude Code", session: "7b3f09c2-41d2-9b7e-63f0", tool: "Bash" };
  return { ...agent, cwd, project: cwd, branch: "main", command, actions, private_texts: [], demo };
}

function numbered<T>(count: number, make: (number: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index + 1));
}

export function examples(cwd: string) {
  const rm = action({ steps: ["rm -rf notes data"] });
  const script = numbered(200, (n) => (n === 150 ? "rm -rf notes data" : `convert photo-${n}.png photo-${n}.webp`));
  const word = `rm ${"abcdefghijklmnop".repeat(65_536)}END`;
  const japanese = "rm -r 資料/２０２６年度　決算 議事録/取締役会（下書き）.md";
  const hostile = "rm 'a\u{202e}txt.exe' '<b>bold</b> &amp; %s _x' \0 \u{1b}[2J";
  const many = numbered(500, (n) => action({ summary: "delete 1 file", object: `${n}.csv`, steps: [`rm ${n}.csv`] }));
  const files = { paths: [`${cwd}/notes`, `${cwd}/data/app.db`], guarded: [`${cwd}/data/app.db`], incomplete: false };
  return {
    short: request(cwd, "npm run reset", [action({ extent: { files } })]),
    demo: request(cwd, "rm -rf notes data", [rm], true),
    message: request(cwd, "./announce.sh", [SEND]),
    long: request(cwd, script.join("\n"), [rm]),
    several: request(cwd, "npm run reset && git reset --hard origin/main && ./announce.sh", [DELETE, DISCARD, SEND]),
    japanese: request(`${cwd}/経理`, japanese, [
      action({
        target: "~/code/shop/経理 on this computer",
        object: "資料/２０２６年度　決算/, 議事録/取締役会（下書き）.md",
        steps: [japanese],
      }),
    ]),
    hostile: request(cwd, hostile, [action({ object: "a\u{202e}txt.exe\nTarget /tmp", steps: [hostile] })]),
    enormous: request(cwd, word, [action({ object: word.slice(3), steps: [word] })]),
    hundreds: request(cwd, many.flatMap(({ steps }) => steps).join("; "), many),
  };
}
