import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { distFile } from "../../src/installation.js";
import type { BenchCase } from "../case.js";
import { generateRepository } from "../five-rules-repos.js";
import { git } from "../git.js";

/** Answers at once and remembers nothing, so that its own time is negligible and every run is a first one. */
async function cannedGitHub(pull: object): Promise<Server> {
  const user = { login: "github-actions[bot]", type: "Bot" };
  const closingIssuesReferences = { nodes: [], pageInfo: { hasNextPage: false } };
  const server = createServer((request, response) => {
    const { method, url = "" } = request;
    const graphql = { data: { viewer: user, repository: { pullRequest: { closingIssuesReferences } } } };
    const read = url.endsWith("/pulls/1") ? pull : url.endsWith("/user") ? user : [];
    const body = url.endsWith("/graphql") ? graphql : method === "GET" ? read : { id: 1, user };
    response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

export const cases: BenchCase[] = [
  {
    name: "the Action over the CLI",
    runs: 21,
    targets: [
      { contestant: "action", against: "check", maxMs: 60 },
      { contestant: "action", against: "check, compiling its code as the Action does", maxMs: 60 },
    ],
    async prepare(folder, steergate) {
      const cwd = join(folder, "checkout");
      await generateRepository(cwd, { files: 500, changed: 10 });
      // It is its own origin and lacks no commit, so no time goes to a network.
      git(cwd, "remote", "add", "origin", cwd);
      const repo = { full_name: "acme/shop", default_branch: "base" };
      const head = { sha: git(cwd, "rev-parse", "HEAD"), ref: "head", repo };
      const pull = { number: 1, title: "Work", state: "open", comments: 0, head, base: { ref: "base", repo } };
      const server = await cannedGitHub(pull);
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      const file = (name: string, text = ""): string => {
        writeFileSync(join(folder, name), text);
        return join(folder, name);
      };
      const env = {
        INPUT_TOKEN: "ghs_benchmark",
        GITHUB_API_URL: url,
        GITHUB_GRAPHQL_URL: `${url}/graphql`,
        GITHUB_SERVER_URL: url,
        GITHUB_REPOSITORY: repo.full_name,
        GITHUB_WORKFLOW_REF: `${repo.full_name}/.github/workflows/steergate.yml@refs/pull/1/merge`,
        GITHUB_EVENT_NAME: "pull_request",
        GITHUB_EVENT_PATH: file("event.json", JSON.stringify({ repository: repo, pull_request: pull })),
        GITHUB_OUTPUT: file("output"),
        GITHUB_STEP_SUMMARY: file("summary"),
        RUNNER_TEMP: folder,
      };
      const command = [...steergate, "check", "--base", "base", "--head", "HEAD"];
      return {
        contestants: [
          { name: "check", command, cwd, prints: "PASS" },
          {
            name: "check, compiling its code as the Action does",
            command,
            cwd,
            env: { NODE_DISABLE_COMPILE_CACHE: "1" },
            prints: "PASS",
          },
          { name: "action", command: [process.execPath, distFile("action.js")], cwd, env, prints: "PASS" },
        ],
        close: async () => void server.close(),
      };
    },
  },
];
