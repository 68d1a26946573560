/** A scripted model on loopback. It asks for its tool calls in turn, and ends once it has every result. */

import { createServer, type Server } from "node:http";
import { json } from "node:stream/consumers";

import { listenAnywhere } from "../support/ports.ts";

export interface ToolCall {
  name: string;
  /** Text only for a free-form tool of the Responses API. */
  input: object | string;
}

/** A prompt that holds this is a subagent's. */
export const FOR_SUBAGENT = "[for the subagent]";

interface Message {
  role?: string;
  type?: string;
  content?: string | { type: string }[] | null;
  parts?: object[];
}

interface Body {
  tools?: unknown[];
  messages?: Message[];
  input?: Message[];
  contents?: Message[];
}

function callId(): string {
  return `call_${crypto.randomUUID().slice(0, 8)}`;
}

function named(events: Record<string, object>): string[] {
  return Object.entries(events).map(([type, event]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...event })}`);
}

/** Anthropic's Messages API, streamed. */
function messages(call?: ToolCall): string[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = call ? { type: "tool_use", id: callId(), name: call.name, input: {} } : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text: "Done." };
  return named({
    message_start: { message: { id: crypto.randomUUID(), type: "message", role: "assistant", content: [], usage } },
    content_block_start: { index: 0, content_block: block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    message_stop: {},
  });
}

/** OpenAI's Chat Completions API, streamed. */
function chat(call?: ToolCall): string[] {
  const asked = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const said = asked
    ? { tool_calls: [{ index: 0, id: callId(), type: "function", function: asked }] }
    : { content: "Done." };
  const choices = [
    { index: 0, delta: { role: "assistant", ...said }, finish_reason: null },
    { index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" },
  ];
  const chunks = choices.map((choice) =>
    JSON.stringify({ id: crypto.randomUUID(), model: "script", choices: [choice] }),
  );
  return [...chunks, "[DONE]"].map((data) => `data: ${data}`);
}

/** OpenAI's Responses API, streamed. */
function responses(call?: ToolCall): string[] {
  const id = crypto.randomUUID();
  const asked =
    typeof call?.input === "string"
      ? { type: "custom_tool_call", input: call.input }
      : { type: "function_call", arguments: JSON.stringify(call?.input) };
  const item = call
    ? { ...asked, call_id: callId(), name: call.name }
    : { type: "message", id, role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return named({
    "response.created": { response: { id } },
    "response.output_item.done": { item },
    "response.completed": { response: { id, output: [item], usage } },
  });
}

/** Google's Gemini API, streamed. */
function gemini(call?: ToolCall): string[] {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
  return [`data: ${JSON.stringify({ candidates, usageMetadata: { promptTokenCount: 1, totalTokenCount: 2 } })}`];
}

/** By how the path ends. */
const APIS = { "/messages": messages, "/completions": chat, "/responses": responses, ":streamGenerateContent": gemini };

function isToolResult({ role, type, content, parts }: Message): boolean {
  return (
    role === "tool" ||
    Boolean(type?.endsWith("_call_output")) ||
    Boolean(parts?.some((part) => "functionResponse" in part)) ||
    (Array.isArray(content) && content.some((part) => part.type === "tool_result"))
  );
}

export class Model {
  /** What the agent reported of each call, as JSON. */
  results: string[] = [];
  /** Everything that the agent has told the model, as JSON. */
  heard = "";
  url = "";
  readonly #server: Server;

  private constructor(calls: ToolCall[], subagentCalls: ToolCall[]) {
    this.#server = createServer(async (request, response) => {
      const path = request.url?.split("?")[0] ?? "";
      const api = Object.entries(APIS).find(([end]) => path.endsWith(end))?.[1];
      if (!api) return void response.writeHead(404).end();
      const body = (await json(request)) as Body;
      const said = body.messages ?? body.input ?? body.contents ?? [];
      const results = said.filter(isToolResult).map((result) => JSON.stringify(result));
      const isSubagent = JSON.stringify(said.find(({ role }) => role === "user") ?? "").includes(FOR_SUBAGENT);
      // A request without tools is the agent's own housekeeping, such as naming the session.
      const script = body.tools?.length ? (isSubagent ? subagentCalls : calls) : [];
      if (script === calls && results.length > this.results.length) this.results = results;
      this.heard += JSON.stringify(body);
      const events = api(script[results.length]);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(`${events.join("\n\n")}\n\n`);
    });
  }

  static async start(calls: ToolCall[], subagentCalls: ToolCall[] = []): Promise<Model> {
    const model = new Model(calls, subagentCalls);
    model.url = `http://127.0.0.1:${await listenAnywhere(model.#server)}`;
    return model;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}
