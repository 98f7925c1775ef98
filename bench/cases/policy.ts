import { join } from "node:path";
import { writeBelow } from "../../src/git/trees.js";
import type { BenchCase, Contestant } from "../case.js";
import { commitFiles, git } from "../git.js";
import { repeated } from "../repeated.js";

const lines = (amount: number, line: (index: number) => string): string => repeated(amount, line, "\n");

const ORGS = {
  "a small org policy": "validators: { boundary:secrets: on }",
  "500 rollout rules": `rollout:\n${lines(500, (n) => `  - { match: { repositories: team-${n}-* }, validators: { boundary:size: warn } }`)}`,
  "an alias bomb": lines(
    30,
    (n) => `x-${n}: &a${n} [${lines(9, () => (n ? `*a${n - 1},` : "x,")).replaceAll("\n", " ")}]`,
  ),
};

export const cases: BenchCase[] = [
  {
    name: "policy: layers and refusals",
    targets: [
      { contestant: "a small org policy", against: "no org policy", maxMs: 20 },
      { contestant: "500 rollout rules", maxMs: 500 },
      { contestant: "an alias bomb", maxMs: 500 },
    ],
    async prepare(folder, steergate) {
      const cwd = join(folder, "repo");
      commitFiles(cwd, { ".steergate/policy.yml": "validators: { boundary:size: on }" });
      git(cwd, "remote", "add", "origin", "git@example.invalid:acme/team-7-web");
      const contestants: Contestant[] = [{ name: "no org policy", command: [...steergate, "policy"], cwd }];
      for (const [name, text] of Object.entries(ORGS)) {
        writeBelow(join(folder, name), "managed.yml", Buffer.from(text), false);
        const command = [...steergate, "policy", "--org-policy", join(folder, name)];
        contestants.push({
          name,
          command,
          cwd,
          ...(name === "an alias bomb" ? { exitCode: 2 } : { prints: "[LOCKED]" }),
        });
      }
      return { contestants };
    },
  },
];
