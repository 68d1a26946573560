/** The fuzzer's first inputs, taken from the tests and the rules' examples. They are data, and are never run. */

import { readdirSync, readFileSync } from "node:fs";

import { at } from "./run.js";

/** What goes before the lines of a file of cases, by the start of its name. */
const PROMPTS = { cmd: "cmd> ", powershell: "ps> ", zsh: "mac> zsh> ", macos: "mac> ", windows: "windows> " };
/** Each file of tasks, and a command that reads it. */
const RUNNERS = {
  Makefile: "make clean",
  justfile: "just clean",
  "package.json": "npm run reset",
  "Taskfile.yml": "task clean",
  "pyproject.toml": "poe clean; pdm run clean; hatch run clean; pixi run clean",
  "tox.ini": "tox -e clean",
};

/** By the name of what they are fed to. */
export const SEEDS = new Map(Object.entries({ walk, directives }));

/** @returns {string[]} Calls, written like a rule's examples. */
function walk() {
  const cases = files("crates/policy/tests/cases", ".txt").flatMap(({ name, text }) =>
    lines(text).map((line) => promptFor(name) + line.replaceAll("⏎", "\n")),
  );
  const calls = files("crates/policy/tests/cases", ".jsonl").flatMap(({ text }) => lines(text).map(asExample));
  const examples = files("crates/policy/rules", ".toml").flatMap(({ text }) =>
    (text.match(/^(matches|ignores) = \[[^]*?\]$/gm) ?? []).flatMap(strings),
  );
  const inTests = files("crates/policy/tests", ".rs").flatMap(({ name, text }) =>
    strings(text).flatMap((string) =>
      name.includes("tasks") && string.includes("\n")
        ? Object.entries(RUNNERS).map(([file, command]) => writing([file, string]) + command)
        : promptFor(name) + string,
    ),
  );
  return [...cases, ...calls, ...examples, ...inTests];
}

/** @returns {string[]} Prompts. */
function directives() {
  const pieces = files("crates/consent", ".rs").flatMap(({ text }) => strings(text));
  const starts = ["", "sayso ", "sayso allow ", "sayso allow delete in ", "mac> sayso ", "windows> sayso "];
  return starts.flatMap((start) => pieces.map((piece) => start + piece));
}

/**
 * @param {string} folder
 * @param {string} suffix
 * @returns {{ name: string, text: string }[]} The files below the folder whose names end so.
 */
function files(folder, suffix) {
  const names = readdirSync(at(folder), { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(suffix));
  return names.map((name) => ({ name, text: readFileSync(at(folder, name), "utf8") }));
}

/**
 * @param {string} text
 * @returns {string[]} Those that are no comment.
 */
function lines(text) {
  return text.match(/^[^#\n].*/gm) ?? [];
}

/**
 * @param {string} source Rust or TOML.
 * @returns {string[]} Its string literals, near enough.
 */
function strings(source) {
  const literals = source.matchAll(/r#"([^]*?)"#|'''([^]*?)'''|(?<=[[ ])'([^'\n]{4,})'|"((?:[^"\\]|\\[^])*)"/g);
  return [...literals].map(([, raw, long, literal, escaped = ""]) => {
    const unescaped = escaped.replace(/\\([^])/g, (_, next) => (next === "n" ? "\n" : next === "t" ? "\t" : next));
    return raw ?? long ?? literal ?? unescaped;
  });
}

/**
 * @param {string} name
 * @returns {string}
 */
function promptFor(name) {
  return Object.entries(PROMPTS).find(([start]) => name.startsWith(start))?.[1] ?? "";
}

/**
 * @param {string} line A case in JSON.
 * @returns {string}
 */
function asExample(line) {
  const { tool, input, files: needed = {} } = JSON.parse(line);
  if (tool !== "Bash") return `tool> ${tool} ${JSON.stringify(input)}`;
  return Object.entries(needed).map(writing).join("") + input.command;
}

/**
 * @param {[string, string]} file Its name and its text.
 * @returns {string} A command that writes it, after which the walk reads that text for the file.
 */
function writing([name, text]) {
  return `cat >${name} <<'END'\n${text}\nEND\n`;
}
