import { createCipheriv, createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { runGit } from "../../src/git/command.js";
import type { BenchCase, Contestant } from "../case.js";
import { AUTHOR } from "../git.js";
import { repeated } from "../repeated.js";

/** Files with the same Buffer share one object. */
type Files = Record<string, string | Buffer>;

const MEGABYTE = 1_000_000;
const HEAP_CAP = "--max-old-space-size=512";
const OTHERS = ["contract:patterns", "custom:binary", "custom:plugin"];

const BASE: Files = {
  ".steergate/policy.yml": JSON.stringify({
    validators: {
      "contract:patterns": { when: "requested", options: { forbid: ["\\.(only|skip)\\(", "TODO"] } },
      "custom:binary": { when: "requested" },
      "custom:plugin": { when: "requested" },
    },
  }),
  ".steergate/validators/binary": `#!/bin/sh\ntest -s "$STEERGATE_CONTEXT" && echo '{"passed":true,"summary":"Read."}'\n`,
  ".steergate/plugins/acme.mjs": `export default { name: "acme", validators: [{ id: "custom:plugin", async run({ change }) {
    let found = 0;
    for (const file of change.files) for (const { text } of await file.addedLines()) if (text.includes("FIXME")) found++;
    return { passed: found === 0, summary: found + " found." };
  } }] };`,
  "package.json": "{}",
  "package-lock.json": lockfile(1),
};

function lockfile(packages: number): string {
  const entries = Array.from({ length: packages }, (_, index) => [
    `node_modules/p${index}`,
    {
      version: "1.0.0",
      resolved: `https://registry.test/p${index}/-/p${index}-1.0.0.tgz`,
      integrity: `sha512-${createHash("sha512").update(`${index}`).digest("hex").slice(0, 86)}==`,
      dev: true,
      license: "MIT",
    },
  ]);
  return JSON.stringify({ lockfileVersion: 3, packages: Object.fromEntries([["", {}], ...entries]) }, undefined, 2);
}

function bundle(): string {
  const part = (index: number): string => `function f${index}(a){return a?"é€${index}":b.c(a,${index})}`;
  return repeated(390_000, part);
}

function noise(megabytes: number, seed = 0): Buffer {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(
    Buffer.alloc(megabytes * MEGABYTE),
  );
}

function copies(amount: number, content: Buffer): Files {
  return Object.fromEntries(Array.from({ length: amount }, (_, index) => [`d${index % 300}/${index}.txt`, content]));
}

/** Commits with no worktree, since only the objects are read. */
async function commitAll(cwd: string, sides: readonly Files[]): Promise<void> {
  const git = async (args: string[], input?: string | Buffer): Promise<string> => {
    const place = { cwd, env: { PATH: process.env.PATH } };
    return `${await runGit([...AUTHOR, "-c", "core.compression=0", ...args], place, input)}`.trim();
  };
  mkdirSync(cwd);
  await git(["init", "-q"]);
  const ids = new Map<string | Buffer, string>();
  for (const files of sides) {
    const rows: string[] = [];
    for (const [path, content] of Object.entries(files)) {
      if (!ids.has(content)) ids.set(content, await git(["hash-object", "-w", "--stdin"], content));
      rows.push(`${path.includes("/validators/") ? "100755" : "100644"} ${ids.get(content)}\t${path}\n`);
    }
    await git(["update-index", "--index-info"], rows.join(""));
    const parent = files === sides[0] ? [] : ["-p", "HEAD"];
    await git(["update-ref", "HEAD", await git(["commit-tree", ...parent, "-m", "Step", await git(["write-tree"])])]);
  }
}

/** A change that passes or, with `refusal`, is refused in those words. Either way the heap is capped. */
function limit(name: string, change: () => Files, more: { base?(): Files; refusal?: string } = {}): BenchCase {
  const { base, refusal } = more;
  const everything = "with patterns, a binary and a plugin";
  return {
    name: `limits: ${name}`,
    runs: 1,
    targets: [{ contestant: everything, maxMegabytes: 1500 }],
    async prepare(folder, [node = "", ...cli]) {
      const cwd = join(folder, "repository");
      await commitAll(cwd, [{ ...BASE, ...base?.() }, change()]);
      const check = [node, HEAP_CAP, ...cli, "check", "--base", "HEAD~", "--head", "HEAD", "--author", "agent"];
      const command = [...check, ...OTHERS.flatMap((id) => ["--validator", id])];
      const contestants: Contestant[] = [
        { name: everything, command, cwd, exitCode: refusal ? 2 : 0, prints: refusal },
      ];
      return { contestants: refusal ? contestants : [{ name: "the preset", command: check, cwd }, ...contestants] };
    },
  };
}

const text = (megabytes: number): Buffer => Buffer.alloc(megabytes * MEGABYTE, `${"text ".repeat(200)}\n`);

export const cases: BenchCase[] = [
  limit("a new 50 MB lockfile", () => ({ "package-lock.json": lockfile(175_000) })),
  limit("a 20 MB bundle on one line", () => ({ "app.js": bundle() })),
  limit("a 200 MB asset", () => ({ "film.mp4": noise(200) })),
  limit("a replaced 100 MB asset", () => ({ model: noise(100) }), { base: () => ({ model: noise(100, 1) }) }),
  limit("100,000 files", () => copies(100_000, Buffer.from("text\n"))),
  limit("past 100,000 files", () => copies(100_001, Buffer.from("text\n")), { refusal: "the limit is 100000" }),
  limit("past 500 MiB in a file", () => ({ disk: Buffer.alloc(530 * MEGABYTE) }), { refusal: "larger than 500 MiB" }),
  limit("past 256 MiB of text", () => ({ "dump.sql": text(270) }), { refusal: "more than 256 MiB of text" }),
  limit("past 1 GiB of diff", () => copies(110, text(10)), { refusal: "larger than 1 GiB" }),
  limit("past 10 million lines", () => ({ "rows.csv": "1\n".repeat(10_000_001) }), { refusal: "10 million" }),
];
