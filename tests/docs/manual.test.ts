/** The manual agrees with the tree and with the real `sayso`. Its commands are parsed, and never run. */

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";

import { CHECKOUT } from "../support/checkout.ts";
import { run } from "../support/process.ts";
import { SAYSO } from "../support/user.ts";

const README = join(CHECKOUT, "README.md");
const DOCS = filesIn("docs", ".md");
const MANUAL = [README, ...DOCS].map(read).join("\n");

const home = mkdtempSync(join(tmpdir(), "sayso-"));
after(() => rmSync(home, { recursive: true }));

function sayso(...args: string[]): Promise<string> {
  return run(SAYSO, args, { env: { HOME: home }, cwd: home });
}

function read(file: string): string {
  return readFileSync(file, "utf8");
}

function filesIn(folder: string, suffix: string): string[] {
  const names = readdirSync(join(CHECKOUT, folder)).filter((name) => name.endsWith(suffix));
  return names.map((name) => join(CHECKOUT, folder, name));
}

/** The first group of each match. There must be one, so that a change of style cannot leave a test with no work. */
function found(text: string, pattern: RegExp): string[] {
  const matches = Array.from(text.matchAll(pattern), ([, group]) => group!);
  assert.notEqual(matches.length, 0, `nothing matches ${pattern}`);
  return matches;
}

function blocks(language: string): string[] {
  return found(MANUAL, new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"));
}

function anchors(page: string): string[] {
  const headings = found(read(page).toLowerCase(), /^#+ (.*)/gm);
  return headings.map((heading) => heading.replaceAll(/[^\w -]/g, "").replaceAll(" ", "-"));
}

test("every link leads to a file, and to a heading in it", () => {
  for (const page of [README, ...DOCS, join(CHECKOUT, "crates/policy/rules/README.md")]) {
    for (const link of found(read(page), /(?:\]\(|src=")([^)"]+)/g)) {
      const [path, anchor] = link.split("#");
      const target = path ? resolve(dirname(page), path) : page;
      assert.ok(existsSync(target) && (!anchor || anchors(target).includes(anchor)), `${page} links to ${link}`);
    }
  }
});

test("the README's table lists every page", () => {
  const listed = found(read(README), /\((docs\/[\w-]+\.md)\) \|$/gm).map((page) => join(CHECKOUT, page));
  assert.deepEqual(listed.toSorted(), DOCS.toSorted());
});

test("every `sayso` command parses", async () => {
  const inBlocks = found(blocks("(?:sh|console)").join("\n"), /^(?:\$ )?\S*sayso (.*)/gm);
  const inProse = found(MANUAL, /[`/]sayso ([a-z][^`\n]*)`/g);
  for (const line of new Set([...inBlocks, ...inProse])) {
    const words = found(line, /('[^']*'|\S+)/g);
    // Then comes a comment, another program, a placeholder or the options of `ssh`.
    const end = words.findIndex((word) => /^([#|&>[<]|--$)/.test(word));
    const args = words.slice(0, end < 0 ? undefined : end).map((word) => word.replaceAll("'", ""));
    assert.match(await sayso(...args, "--help"), /^Usage: /m);
  }
});

test("every subcommand and option is in the manual", async () => {
  const commands = found(await sayso("--help"), /^ {2}(?!help)([a-z]+) /gm);
  for (const command of commands) {
    assert.ok(MANUAL.includes(`sayso ${command}`), command);
    for (const flag of found(await sayso(command, "--help"), /^ +(?:-\w, )?(--[\w-]+)/gm)) {
      assert.ok(flag === "--help" || MANUAL.includes(flag), `${command} ${flag}`);
    }
  }
});

test("the manual names the npm scripts, and no others", () => {
  const { scripts } = JSON.parse(read(join(CHECKOUT, "package.json")));
  const named = found(read(join(CHECKOUT, "docs/development.md")), /npm (?:run |(?=start|test))([\w:-]+)/g);
  assert.deepEqual(new Set(named), new Set(Object.keys(scripts)));
});

test("every rule file loads, and its examples hold", async () => {
  const inline = blocks("toml").map((text, index) => {
    const file = join(home, `${index}.toml`);
    writeFileSync(file, text);
    return file;
  });
  assert.match(await sayso("rules", "check", ...inline, ...filesIn("docs/examples", ".toml")), /^No mistakes/);
});
