import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fastGlob from "fast-glob";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { validatePolicyFolder } from "../../src/cli/validate-policy.js";
import { VERSION } from "../../src/installation.js";
import { withLocalGate } from "../../src/local.js";
import { checkOptions } from "../../src/sdk/checked.js";
import { steergate } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { POLICY } from "../support/gate.js";
import { TestRepo, writeFiles } from "../support/repo.js";

const flattened = (node: Nodes): Nodes[] => [node, ...("children" in node ? node.children.flatMap(flattened) : [])];
const nodesOf = (page: string) => flattened(fromMarkdown(readFileSync(page, "utf8")));
const pages = fastGlob.sync(["*.md", "docs/**/*.md", "examples/**/README.md"]);
const blocks = pages.flatMap((page) =>
  nodesOf(page).flatMap((node) => (node.type === "code" ? { page, line: node.position?.start.line, ...node } : [])),
);

function anchorsOf(page: string) {
  const textOf = (node: Nodes) =>
    flattened(node)
      .map((part) => ("value" in part ? part.value : ""))
      .join("");
  const headings = nodesOf(page).filter(({ type }) => type === "heading");
  return headings.map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to a file, and to a heading in it", () => {
  const broken = pages.flatMap((page) =>
    nodesOf(page).flatMap((node) => {
      if (node.type !== "link" || /^https?:/.test(node.url)) return [];
      const [path, anchor] = node.url.split("#");
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${node.url}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every ref to Steergate is a tag that releasing this version makes", () => {
  const refs = [...pages, ...fastGlob.sync("examples/**/*.yml", { dot: true })].flatMap(
    (path) => readFileSync(path, "utf8").match(/(?<=OWNER\/steergate(@|\.git#|\/|\s+re[vf]: ))v[\d.]*\d/g) ?? [],
  );
  expect(new Set(refs)).toEqual(new Set([`v${VERSION.split(".")[0]}`, `v${VERSION}`]));
});

const repo = TestRepo.create();

test.each(blocks.filter(({ value }) => value.startsWith(`# ${POLICY}`)))(
  "the policy at $page:$line is valid",
  async ({ value }) => {
    const directory = repo.write({ [POLICY]: value }).dir;
    const catalog = await withLocalGate(
      { directory, env: cleanEnv(), policyFrom: "worktree", policyOnly: true },
      (gate) => gate.catalog(),
    );
    expect(catalog.flatMap(({ problem }) => problem ?? [])).toEqual([]);
    for (const { origin, entry, validator } of catalog) {
      if (origin === "built-in" && entry.enabled && validator) checkOptions(validator, entry.options);
    }
  },
);

test.each(blocks.filter(({ value }) => value.startsWith("# managed.yml")))(
  "the locks at $page:$line are valid",
  async ({ value }) => {
    const folder = writeFiles(tempFolder("org"), { "managed.yml": value });
    expect((await validatePolicyFolder(folder, cleanEnv())).problems).toEqual([]);
  },
);

const pluginFiles = blocks.flatMap(({ page, value }) => {
  const path = /^\/\/ (\.steergate\/plugins\/\S+)/.exec(value)?.[1];
  return path ? { page, path, value } : [];
});

test.each([...new Set(pluginFiles.map(({ page }) => page))])(
  "the plugins of %s load, and pass their tests",
  async (page) => {
    const files = pluginFiles.filter((file) => file.page === page);
    const cwd = TestRepo.create(Object.fromEntries(files.map(({ path, value }) => [path, value]))).dir;
    const loaded = { code: 0, stdout: expect.stringMatching(/acme|owners/) };
    expect(await steergate(["plugin", "list"], { cwd })).toMatchObject(loaded);
    if (!files.some(({ path }) => path.includes(".test."))) return;
    expect(await steergate(["plugin", "test"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("pass 1"),
    });
  },
);

test("every command line uses commands and flags that exist", async () => {
  const lines = blocks
    .filter(({ lang }) => lang === "sh")
    .flatMap(({ value }) => value.match(/^steergate [^#\n]+/gm) ?? []);
  const flagsByCommand = new Map<string, string[]>();
  for (const line of lines) {
    const [command = ""] =
      /(?<=^steergate )(\w+)( (install|uninstall|validate|new|list|show|run|test)\b)?/.exec(line) ?? [];
    flagsByCommand.set(command, [
      ...(flagsByCommand.get(command) ?? []),
      ...(line.match(/(?<= )--?[a-zC][\w-]*/g) ?? []),
    ]);
  }
  expect(flagsByCommand.size).toBeGreaterThan(5);
  for (const [command, flags] of flagsByCommand) {
    const { code, stdout } = await steergate([...command.split(" "), "--help"], { cwd: repo.dir });
    expect([command, code, flags.filter((flag) => !stdout.includes(flag))]).toEqual([command, 0, []]);
  }
});
