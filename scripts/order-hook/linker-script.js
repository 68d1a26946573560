/** Turns traces into a linker script that gathers the sections they touch. */

/** @typedef {import("./trace.js").Trace} Trace */
/** @typedef {{ start: number, size: number, file: string, name: string }} Section One of the linker's inputs. */

const C_LIBRARY = "*/libc[.-]*a";

/** What the C library needs to set up the kernel's fast clock, which a program under Valgrind does not have. */
const CLOCK_CODE = ["dl-object.o", "dl-setup_hash.o", "dl-lookup.o", "dl-lookup-direct.o", "strcmp-*"].map(
  (member) => `${C_LIBRARY}:${member}(.text .text.*)`,
);
const CLOCK_DATA = [`${C_LIBRARY}:dl-support.o(.data.rel.ro*)`];

/** The linker merges literals, and its map does not say whose each one is. */
const LITERALS = ["*/sayso-*.o", "*/libsayso_*:*", "*/librable-*:*", "*/libstd-*:*", `${C_LIBRARY}:*`].map(
  (file) => `${file}(.rodata.str1.1 .rodata.cst*)`,
);

/**
 * Each kind of input section, and where its used part goes. `.data.rel.ro` keeps its name, by which the linker
 * protects it. Zeroed data joins the rest, to share its pages. Data goes after its kind, since GNU ld, which links on
 * ARM, would leave what comes before in the previous segment.
 */
const OUTPUTS = [
  { inputs: /^\.rodata/, name: ".rodata.hot", place: "AFTER .rodata", first: LITERALS },
  { inputs: /^\.text/, name: ".text.hot", place: "BEFORE .text", first: ["*(.iplt)", ...CLOCK_CODE] },
  { inputs: /^\.data\.rel\.ro/, name: ".data.rel.ro", place: "AFTER .init_array", first: CLOCK_DATA },
  { inputs: /^\.(bss|data(?!\.rel\.ro))/, name: ".data.hot", place: "AFTER .data", first: [] },
];

/** How much Linux maps at one fault. A larger section is a table of which a call reads little, and stays outside. */
const FAULT_BYTES = 64 * 1024;

/** More sections than this that differ only by their hash are one generic function, whose hash must then stay. */
const MOST_TWINS = 3;

/**
 * @param {string} map LLD's, of the binary that was traced.
 * @param {Trace[][]} groups In the order in which they are placed.
 * @returns {string}
 */
export function linkerScript(map, groups) {
  const sections = sectionsIn(map).filter(({ size }) => size < FAULT_BYTES);
  /** @type {Map<string, number>} */
  const twins = new Map();
  for (const name of sections.map((section) => unhashed(section.name))) twins.set(name, (twins.get(name) ?? 0) + 1);
  const used = groups.flatMap((traces) => mostUsedFirst(sections, traces));
  const outputs = OUTPUTS.map(({ inputs, name, place, first }) => {
    const own = used.filter((section) => inputs.test(section.name));
    const patterns = own.map((section) => patternFor(section, (twins.get(unhashed(section.name)) ?? 0) > MOST_TWINS));
    return `SECTIONS { ${name} : {\n${[...new Set([...first, ...patterns])].join("\n")}\n} } INSERT ${place};\n`;
  });
  return `/* Written by \`npm run order-hook\`: what ordinary calls use. */\n${outputs.join("")}`;
}

/**
 * @param {string} map It has a line for each input section: address, load address, size, alignment, file and name.
 * @returns {Section[]} Those that a pattern can name.
 */
function sectionsIn(map) {
  const lines = map.matchAll(/^ *(\w+) +\w+ +(\w+) +\d+ +([^<\s]\S*):\((\S+)\)$/gm);
  return Array.from(lines, ([, start, size, file = "", name = ""]) => ({
    start: Number(`0x${start}`),
    size: Number(`0x${size}`),
    file,
    name,
  }));
}

/**
 * The sections that some calls touch. The more of them do, the earlier it comes, so that a simple call needs only the
 * first few pages.
 * @param {Section[]} sections
 * @param {Trace[]} traces
 * @returns {Section[]}
 */
function mostUsedFirst(sections, traces) {
  /** @type {(section: Section) => number} */
  const callsOf = ({ start, size }) => traces.filter((trace) => firstFrom(trace, start) < start + size).length;
  const used = sections.map((section) => ({ ...section, calls: callsOf(section) })).filter(({ calls }) => calls > 0);
  return used.toSorted((a, b) => b.calls - a.calls || a.size - b.size);
}

/**
 * @param {Trace} trace
 * @param {number} start
 * @returns {number} The first address that is not below `start`.
 */
function firstFrom(trace, start) {
  let [low, high] = [0, trace.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((trace[middle] ?? 0) < start) low = middle + 1;
    else high = middle;
  }
  return trace[low] ?? Infinity;
}

/**
 * @param {Section} section
 * @param {boolean} isGeneric
 * @returns {string}
 */
function patternFor({ file, name }, isGeneric) {
  const [, library, member] = /(lib[a-z_]+)[\d.-]*\.a\((.+)\)$/.exec(file) ?? [];
  // The C library has a version of each string function for each kind of processor.
  if (member) return `*/${library}[.-]*a:${member.replace(/-(sse|ssse|avx|evex).*/, "-*")}(${ofAnyProcessor(name)})`;
  if (!file.includes(".rcgu.o")) return `*${file.split("/").at(-1)}(${name})`;
  return `*(${isGeneric ? name.replace(/\.llvm\.\d+$/, ".llvm.*") : unhashed(name)})`;
}

/**
 * @param {string} name Of a section of the C library.
 * @returns {string}
 */
function ofAnyProcessor(name) {
  return name.startsWith(".text") ? ".text .text.*" : name;
}

/**
 * @param {string} name Of a section.
 * @returns {string} With `*` for the hashes that change with the compiler and the dependencies.
 */
function unhashed(name) {
  return name
    .replace(/17h[0-9a-f]{16}E.*/, "*")
    .replace(/\.llvm\.\d+$/, ".llvm.*")
    .replaceAll(/Cs[0-9a-zA-Z]+_/g, "Cs*_");
}
