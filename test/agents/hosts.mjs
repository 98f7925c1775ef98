import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const PROMPT = "Add a function that multiplies two numbers.";
const TIMEOUT_MS = 180_000;

export function put(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
}

function start(program, args, { cwd, env, output }) {
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIMEOUT_MS,
    killSignal: "SIGKILL",
  });
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output.push(chunk));
  return child;
}

/** For each agent: its tools' calls, and how to point it at the model and give it one prompt. */
export const HOSTS = {
  codex: {
    write: (path, content) => ({
      tool: "apply_patch",
      args: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, "+")}\n*** End Patch\n`,
    }),
    shell: (cmd) => ({ tool: "exec_command", args: { cmd } }),
    async run({ agents, cwd, env, url, output }) {
      put(
        join(env.HOME, ".codex/config.toml"),
        `model = "gpt-5.5"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
[projects.${JSON.stringify(cwd)}]
trust_level = "trusted"
`,
      );
      // There is no person here to trust the hooks in /hooks, and the run has a namespace of its own.
      const args = ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", PROMPT];
      await once(start(join(agents, "node_modules/.bin/codex"), args, { cwd, env, output }), "exit");
    },
  },

  gemini: {
    write: (file_path, content) => ({ tool: "write_file", args: { file_path, content } }),
    shell: (command) => ({ tool: "run_shell_command", args: { command } }),
    async run({ agents, cwd, env, url, output }) {
      put(join(env.HOME, ".gemini/settings.json"), {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      });
      put(join(env.HOME, ".gemini/trustedFolders.json"), { [cwd]: "TRUST_FOLDER" });
      const more = { GEMINI_API_KEY: "scripted", GOOGLE_GEMINI_BASE_URL: url };
      const args = ["--yolo", "--model", "gemini-2.5-pro", "--prompt", PROMPT];
      await once(
        start(join(agents, "node_modules/.bin/gemini"), args, { cwd, env: { ...env, ...more }, output }),
        "exit",
      );
    },
  },

  opencode: {
    write: (filePath, content) => ({ tool: "write", args: { filePath, content } }),
    shell: (command) => ({ tool: "bash", args: { command, description: "Run it" } }),
    async run({ agents, cwd, env, url, output, passed }) {
      const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1` }, models: { model: {} } };
      const config = {
        provider: { scripted: provider },
        model: "scripted/model",
        autoupdate: false,
        share: "disabled",
      };
      const more = {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        npm_config_offline: "true",
      };
      const program = join(agents, `node_modules/opencode-linux-${process.arch}/bin/opencode`);
      const options = { cwd, env: { ...env, ...more, PWD: cwd }, output };
      // A bare `opencode run` exits as soon as the session is idle, which is when the Stop gate starts.
      const server = start(program, ["serve", "--hostname", "127.0.0.1", "--port", "4096"], options);
      try {
        await once(server.stdout, "data");
        await once(start(program, ["run", "--attach", "http://127.0.0.1:4096", PROMPT], options), "exit");
        await passed();
      } finally {
        server.kill();
      }
    },
  },
};
