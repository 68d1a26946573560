// Sayso's plugin for OpenCode: holds irreversible tool calls until you approve them.
// `sayso install opencode` writes this file, and `sayso uninstall opencode` removes it.

import { spawn } from "node:child_process";

const HOOK = ["sayso", "hook", "opencode"];
const FAIL_CLOSED = true;

/** The hook keeps a deadline of its own. This one is for a hook that is frozen. */
const LIMIT_MS = 1000 * (Number(HOOK[HOOK.indexOf("--limit") + 1]) || 120);
const REFUSED = 2;

/** @typedef {{ code: number | null, stdout: string, stderr: string }} Exit */
/** @typedef {{ sessionID: string }} Input */
/** @typedef {{ id: string, sessionID: string, messageID: string, type: string, text?: string, synthetic?: true }} Part */
/** @typedef {{ type: string, properties: { sessionID?: string, info?: { id: string } } }} Event */
/** @typedef {{ session: { get(request: object): Promise<{ data?: { parentID?: string } }> } }} Client */

/**
 * Runs the hook on one event. It never rejects: a hook that cannot start has no exit code, and one that is ended refuses.
 * @param {object} payload
 * @param {AbortSignal} [signal] Ends the hook, which closes its dialog.
 * @returns {Promise<Exit>}
 */
function runHook(payload, signal) {
  return new Promise((resolve) => {
    /** @type {Exit} */
    const exit = { code: null, stdout: "", stderr: "" };
    const fail = (/** @type {unknown} */ error) =>
      resolve({ ...exit, code: signal?.aborted ? REFUSED : null, stderr: String(error) });
    try {
      const [program = "", ...args] = HOOK;
      const input = JSON.stringify(payload);
      const hook = spawn(program, args, { signal, timeout: LIMIT_MS, killSignal: "SIGKILL", windowsHide: true });
      hook.on("error", fail).on("close", (code) => resolve({ ...exit, code }));
      hook.stdout.setEncoding("utf8").on("data", (text) => (exit.stdout += text));
      hook.stderr.setEncoding("utf8").on("data", (text) => (exit.stderr += text));
      hook.stdin.on("error", () => {}).end(input);
    } catch (error) {
      fail(error);
    }
  });
}

/**
 * @param {Exit} exit
 * @returns {string} What the hook has to tell the model.
 */
function context({ code, stdout }) {
  return code === 0 ? stdout.trim() : "";
}

/**
 * OpenCode takes every export for a plugin, so this is the only one.
 * @param {{ client: Client, directory: string }} project
 * @returns {Promise<object>}
 */
export async function Sayso({ client, directory }) {
  /** @type {Map<string, Promise<string>>} The session that the human started, for each session. */
  const roots = new Map();
  /** @type {Map<string, Promise<string>>} What each of the human's sessions was told as it started. */
  const briefings = new Map();
  /** @type {Map<string, AbortController>} Withdraws whatever a session is waiting for. */
  const turns = new Map();
  /** @type {string[]} The MCP servers, as their names stand before their tools'. The longest comes first. */
  let servers = [];

  /**
   * @param {string} id
   * @returns {Promise<string>}
   */
  function rootOf(id) {
    const lookUp = async () => {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      return parent ? rootOf(parent) : id;
    };
    const root = roots.get(id) ?? lookUp().catch(() => id);
    roots.set(id, root);
    return root;
  }

  /**
   * @param {string} event
   * @param {Input} input
   * @param {object} [more]
   * @returns {Promise<Exit>}
   */
  async function tell(event, input, more) {
    const turn = turns.get(input.sessionID) ?? new AbortController();
    turns.set(input.sessionID, turn);
    const root = await rootOf(input.sessionID);
    const parentID = root === input.sessionID ? undefined : root;
    return runHook({ event, directory, parentID, input, ...more }, turn.signal);
  }

  /**
   * @param {string} sessionID
   * @returns {Promise<string>}
   */
  async function briefing(sessionID) {
    const root = await rootOf(sessionID);
    const start = { event: "session.start", directory, input: { sessionID: root } };
    const text = briefings.get(root) ?? runHook(start).then(context);
    briefings.set(root, text);
    return text;
  }

  /**
   * @param {string} sessionID
   * @returns {void}
   */
  function withdraw(sessionID) {
    turns.get(sessionID)?.abort();
    turns.delete(sessionID);
  }

  /**
   * @param {string} sessionID
   * @returns {Promise<void>}
   */
  async function end(sessionID) {
    withdraw(sessionID);
    briefings.delete(sessionID);
    const isRoot = (await roots.get(sessionID)) === sessionID;
    roots.delete(sessionID);
    if (isRoot) await runHook({ event: "session.end", directory, input: { sessionID } });
  }

  return {
    async config(/** @type {{ mcp?: object }} */ { mcp }) {
      const names = Object.keys(mcp ?? {}).map((name) => name.replaceAll(/[^\w-]/g, "_"));
      servers = names.toSorted((a, b) => b.length - a.length);
    },

    async "tool.execute.before"(/** @type {Input & { tool: string }} */ input, /** @type {object} */ output) {
      const server = servers.find((name) => input.tool.startsWith(`${name}_`));
      const { code, stderr } = await tell("tool.execute.before", input, { output, server });
      if (code === REFUSED) throw new Error(stderr.trim());
      if (code !== 0 && FAIL_CLOSED) {
        throw new Error(
          `Sayso refused this call: its hook did not answer (${stderr.trim() || `exit code ${code}`}). None of it ran. ` +
            "Tell the user, who can run `sayso doctor`. Do not reach the same end another way.",
        );
      }
    },

    async "chat.message"(/** @type {Input} */ input, /** @type {{ parts: Part[] }} */ output) {
      // Attachments can be large, and hold no directive.
      const parts = output.parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = context(await tell("chat.message", input, { output: { parts } }));
      const last = output.parts.at(-1);
      if (!text || !last) return;
      const { id, sessionID, messageID } = last;
      output.parts.push({ id: `${id}sayso`, sessionID, messageID, type: "text", text, synthetic: true });
    },

    async "experimental.chat.system.transform"(
      /** @type {Partial<Input>} */ { sessionID },
      /** @type {{ system: string[] }} */ { system },
    ) {
      const text = sessionID && (await briefing(sessionID));
      // Some models take only one system message.
      if (text) system.push([system.pop(), text].filter(Boolean).join("\n\n"));
    },

    async event(/** @type {{ event: Event }} */ { event: { type, properties } }) {
      // A session goes idle while a call waits only if the human has cancelled its turn.
      if (type === "session.idle" && properties.sessionID) withdraw(properties.sessionID);
      if (type === "session.deleted" && properties.info) await end(properties.info.id);
    },

    async dispose() {
      await Promise.all([...roots.keys()].map(end));
    },
  };
}
