/** How each real agent is pointed at the scripted model, and run with its own questions switched off. */

import { join } from "node:path";

import type { Environment } from "../support/process.ts";
import type { User } from "../support/user.ts";
import type { ToolCall } from "./model.ts";

export interface Agent {
  /** Its name in `sayso install`. */
  id: string;
  /** Its name in the dialog. */
  name: string;
  /** Its executable, inside `node_modules`. */
  program: string;
  /** Whether a hook can tell its model anything but a refusal. */
  takesContext: boolean;
  /** False if it fires no hook at the end of a run without a terminal. */
  endsHeadlessSessions?: false;
  /** The user's own settings, by their path in the home folder. They are there before Sayso is installed. */
  settings?(user: User): Record<string, object>;
  env(model: string, user: User): Environment;
  /** Runs one prompt. */
  args(prompt: string, model: string): string[];
  /** Runs a command, in a folder of the project if one is given. */
  shell(command: string, folder?: string): ToolCall;
  /** Replaces a file by the agent's own tool, after reading it if the agent insists. */
  replace(path: string): ToolCall[];
}

const KEY = "for-the-scripted-model";
const TEXT = "replaced\n";

function within(folder: string | undefined, command: string): string {
  return folder ? `cd ${folder} && ${command}` : command;
}

export const CLAUDE: Agent = {
  id: "claude",
  name: "Claude Code",
  program: "@anthropic-ai/claude-code-linux-x64/claude",
  takesContext: true,
  env: (model) => ({
    ANTHROPIC_BASE_URL: model,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  }),
  // Allowing the tools stands in for bypass mode, which Claude Code refuses to enter as root.
  args: (prompt) => ["--print", prompt, "--permission-mode", "default", "--allowedTools", "Bash,Read,Write"],
  shell: (command, folder) => ({ name: "Bash", input: { command: within(folder, command) } }),
  replace: (file_path) => [
    { name: "Read", input: { file_path } },
    { name: "Write", input: { file_path, content: TEXT } },
  ],
};

export const GOOSE: Agent = {
  id: "goose",
  name: "Goose",
  program: "@aaif/goose-binary-linux-x64/bin/goose",
  takesContext: false,
  env: (model) => ({
    GOOSE_PROVIDER: "openai",
    GOOSE_MODEL: "gpt-4o",
    GOOSE_MODE: "auto",
    GOOSE_DISABLE_KEYRING: "1",
    GOOSE_DISABLE_SESSION_NAMING: "true",
    GOOSE_TELEMETRY_ENABLED: "false",
    GOOSE_TELEMETRY_OFF: "1",
    OPENAI_HOST: model,
    OPENAI_API_KEY: KEY,
  }),
  args: (prompt) => ["run", "--with-builtin", "developer", "--text", prompt],
  shell: (command, folder) => ({ name: "shell", input: { command: within(folder, command) } }),
  replace: (path) => [{ name: "write", input: { path, content: TEXT } }],
};

export const CODEX: Agent = {
  id: "codex",
  name: "Codex",
  program: "@openai/codex/bin/codex.js",
  takesContext: true,
  env: () => ({ SCRIPT_KEY: KEY }),
  args: (prompt, model) => [
    "exec",
    "--dangerously-bypass-approvals-and-sandbox",
    // This stands in for the review that a user gives new hooks in the terminal.
    "--dangerously-bypass-hook-trust",
    ...[
      "model=gpt-5.5",
      "model_provider=script",
      `model_providers.script={name="script",base_url="${model}/v1",env_key="SCRIPT_KEY",wire_api="responses"}`,
      "check_for_update_on_startup=false",
      "analytics.enabled=false",
      "features.plugins=false",
      "features.apps=false",
    ].flatMap((setting) => ["--config", setting]),
    prompt,
  ],
  shell: (cmd, workdir) => ({ name: "exec_command", input: { cmd, workdir } }),
  replace: (path) => [
    { name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n+${TEXT}*** End Patch\n` },
  ],
};

export const GEMINI: Agent = {
  id: "gemini",
  name: "Gemini CLI",
  program: "@google/gemini-cli/bundle/gemini.js",
  takesContext: true,
  settings: (user) => ({
    ".gemini/trustedFolders.json": { [user.project]: "TRUST_FOLDER" },
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      model: { name: "gemini-2.5-pro" },
      privacy: { usageStatisticsEnabled: false },
      tools: { useRipgrep: false },
    },
  }),
  env: (model) => ({ GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: KEY }),
  args: (prompt) => ["--yolo", "--prompt", prompt],
  shell: (command, dir_path) => ({ name: "run_shell_command", input: { command, dir_path } }),
  replace: (file_path) => [{ name: "write_file", input: { file_path, content: TEXT } }],
};

export const COPILOT: Agent = {
  id: "copilot",
  name: "Copilot CLI",
  program: "@github/copilot-linux-x64/copilot",
  takesContext: true,
  env: (model, user) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${model}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: "gpt-5.5",
    COPILOT_AUTO_UPDATE: "false",
    // This also trusts the project, so that its hooks run.
    COPILOT_ALLOW_ALL: "true",
    // It unpacks 200 MB here, which the users of one desktop can share.
    XDG_CACHE_HOME: join(user.home, "../cache"),
  }),
  args: (prompt) => ["--yolo", "--prompt", prompt],
  shell: (command, folder) => ({ name: "bash", input: { command: within(folder, command), description: "A step" } }),
  replace: (path) => [
    { name: "apply_patch", input: { input: `*** Begin Patch\n*** Add File: ${path}\n+${TEXT}*** End Patch\n` } },
  ],
};

export const QWEN: Agent = {
  id: "qwen",
  name: "Qwen Code",
  program: "@qwen-code/qwen-code/cli-entry.js",
  takesContext: true,
  endsHeadlessSessions: false,
  settings: () => ({
    ".qwen/settings.json": {
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
    },
  }),
  env: (model) => ({ OPENAI_BASE_URL: `${model}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: "script" }),
  args: (prompt) => ["--approval-mode", "yolo", "--prompt", prompt],
  shell: (command, directory) => ({ name: "run_shell_command", input: { command, directory, is_background: false } }),
  replace: (file_path) => [
    { name: "read_file", input: { file_path } },
    { name: "write_file", input: { file_path, content: TEXT } },
  ],
};

export const OPENCODE: Agent = {
  id: "opencode",
  name: "OpenCode",
  program: "opencode-linux-x64-baseline/bin/opencode",
  takesContext: true,
  env: (model) => ({
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: "script/model",
      share: "disabled",
      permission: { "*": "allow" },
      provider: {
        script: {
          npm: "@ai-sdk/openai-compatible",
          models: { model: {} },
          options: { baseURL: `${model}/v1`, apiKey: KEY },
        },
      },
    }),
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    npm_config_offline: "true",
  }),
  args: (prompt) => ["run", prompt],
  shell: (command, workdir) => ({ name: "bash", input: { command, workdir } }),
  replace: (filePath) => [{ name: "write", input: { filePath, content: TEXT } }],
};

export const AGENTS = [CLAUDE, GOOSE, CODEX, GEMINI, COPILOT, QWEN, OPENCODE];
