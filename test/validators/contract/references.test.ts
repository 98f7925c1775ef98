import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import references from "../../../validators/contract/references.js";
import { editsTo } from "../../support/edits.js";

const FILES = { "src/core/run.ts": "1", "docs/a b.md": "2", ".gitignore": "# output\ndist/\n" };
const AGENTS = { "AGENTS.md": "# Rules\nStart at `src/core/run.ts`." };
const POLICY = ".steergate/policy.yml";
const policy = { [POLICY]: "scopes:\n  core: [src/core/**]\n" };
const context = { policy: { ownPaths: [], namedPaths: [{ pattern: "src/core/**", path: POLICY, line: 2 }] } };

testValidator(test, references, [
  ...editsTo(
    "AGENTS.md",
    "# Rules\nSee HERE.\nOld: `src/gone.ts`",
    [
      ["a path that was made up", "HERE", "`src/nope.ts`", { rule: "missing-path", line: 2 }],
      ["a dead link", "HERE", "[it](docs/b.md#top)", "missing-path"],
      ["a dead import", "HERE", "@docs/b.md", "missing-path"],
      ["a glob that matches nothing", "HERE", "`src/**/*.py`", "missing-path"],
      ["paths that exist", "HERE", "`src/core/`, `core/run.ts:12`, `run.ts`, `src/**/*.ts`, [it](./docs/a%20b.md)"],
      [
        "things that are not paths",
        "HERE",
        "`text/html`, `a.b`, `src/foo.ts`, `src/dist/x.js`, [it](https://acme.test/x), [up](#top)",
      ],
      ["a fenced block", "HERE", "\n```\n`src/nope.ts`\n```\n"],
    ],
    FILES,
  ),
  {
    name: "a named file moved",
    before: { ...FILES, ...AGENTS },
    after: { "src/run.ts": "1", ...AGENTS },
    findings: [{ path: "AGENTS.md", message: /It is now `src\/run.ts`/ }],
  },
  {
    name: "an ignored path",
    options: { ignore: ["src/core"] },
    before: { ...FILES, ...AGENTS },
    after: AGENTS,
    findings: [],
  },
  {
    name: "other files when listed",
    options: { files: ["README.md"] },
    after: { "README.md": "[a](b.md)", "x.md": "[a](b.md)" },
    findings: [{ path: "README.md" }],
  },
  {
    name: "a scope emptied",
    context,
    before: { ...FILES, ...policy },
    after: policy,
    findings: [{ rule: "policy-path", line: 2, level: undefined }],
  },
  {
    name: "a scope moved with its files",
    context,
    before: { ...FILES, ...policy },
    after: { "lib/run.ts": "1", [POLICY]: "scopes:\n  core: [lib]\n" },
    findings: [],
  },
  { name: "a new scope that matches nothing", after: policy, findings: [{ rule: "policy-path", level: "warn" }] },
]);
