import { execFile } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { distFile } from "../../../src/installation.js";
import { ADMIN_TOKEN, adopted, hosted, TWO_JOBS } from "../../adopt/hosted.js";
import { GATE, manifest } from "../../adopt/projects.js";
import { cleanEnv, tempFolder } from "../../support/environment.js";
import { POLICY } from "../../support/gate.js";
import { TestRepo, writeFiles } from "../../support/repo.js";
import type { Block } from "../markdown.js";

/** `.ci/run` itself runs the first three. The benchmark takes half an hour, and installs its peers. */
const NOT_RUN = /^(npm ci && npm test|\.ci\/install-tools\.sh .*|\S+ npm run test:runner|npm run bench.*)$/gm;
const NEWCOMER = {
  "package.json": manifest({ test: "node --test" }),
  "a.test.js": 'require("node:test")("works", () => {});\n',
};
const PACKAGE = JSON.parse(readFileSync("package.json", "utf8"));

/** A PATH with the built CLI, and a `gh` that knows the stand-in's token. */
export function pathWithCli() {
  const bin = writeFiles(tempFolder("bin"), {
    steergate: `#!/bin/sh\nexec node "${distFile("cli.js")}" "$@"\n`,
    gh: `#!/bin/sh\n[ "$*" = "auth token" ] && echo ${ADMIN_TOKEN}\n`,
  });
  return [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
}

/** A project with all that the lines name: branches, folders and validators. */
function project() {
  const repo = adopted({
    [GATE]: TWO_JOBS,
    [POLICY]: "validators: { custom:unit: { command: node src/a.js, when: requested } }",
    ".gitignore": "/dist\n/path\n/ci-policy\n",
  });
  repo.git("tag", "v1.2");
  repo.commit({ "src/a.js": "console.log(1);\n" });
  repo.git("branch", "topic");
  const clone = join(tempFolder("projects"), "shop");
  for (const path of [".", "../api", "../web", "path/to/repository"])
    cpSync(repo.dir, join(clone, path), { recursive: true });
  cpSync("examples/org-policy", join(clone, "ci-policy"), { recursive: true });
  symlinkSync(distFile(), join(clone, "dist"));
  return clone;
}

function folderFor(script: string) {
  if (script.includes("steergate init")) return TestRepo.create(NEWCOMER).dir;
  return script.includes("policy validate") ? resolve("examples/org-policy") : project();
}

/** Runs the block in one shell, where every line must succeed. GitHub is the stand-in. */
export async function shell({ text }: Block) {
  for (const [, name] of text.matchAll(/npm run (\S+)/g)) expect(PACKAGE.scripts).toHaveProperty([name]);
  const script = text.replace(NOT_RUN, "");
  if (script.trim() === "") return;
  const cwd = folderFor(script);
  const { hub, env } = await hosted(new TestRepo(cwd));
  hub.openIssue({ number: 12, labels: ["scope:src"] });
  const own = { PATH: pathWithCli(), HOME: tempFolder("home") };
  const token = script.includes("GH_TOKEN=") ? { GH_TOKEN: undefined } : {};
  const options = { cwd, env: cleanEnv({ ...env, ...own, ...token }) };
  await promisify(execFile)("sh", ["-exc", `exec 1>&2\n${script}`], options);
}
