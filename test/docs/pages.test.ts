import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fastGlob from "fast-glob";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { withLocalGate } from "../../src/local.js";
import { checkOptions } from "../../src/sdk/checked.js";
import { steergate } from "../support/cli.js";
import { cleanEnv } from "../support/environment.js";
import { POLICY } from "../support/gate.js";
import { TestRepo } from "../support/repo.js";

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
