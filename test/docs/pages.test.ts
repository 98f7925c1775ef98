import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fastGlob from "fast-glob";
import type { Nodes } from "mdast";
import { expect, test } from "vitest";
import { VERSION } from "../../src/installation.js";
import { kindOf, testBlocks, unusedKinds } from "./examples/kinds.js";
import { blocks, flattened, pages } from "./markdown.js";

function anchorsOf(page: string) {
  const textOf = (node: Nodes) =>
    flattened(node)
      .map((part) => ("value" in part ? part.value : ""))
      .join("");
  const headings = pages.get(page).filter(({ type }) => type === "heading");
  return headings.map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to a file, and to a heading in it", () => {
  const broken = [...pages].flatMap(([page, nodes]) =>
    nodes.flatMap((node) => {
      if (node.type !== "link" || /^https?:/.test(node.url)) return [];
      const [path, anchor] = node.url.split("#");
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${node.url}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every ref to Steergate is a tag that releasing this version makes", () => {
  const refs = [...pages.keys(), ...fastGlob.sync("examples/**/*.yml", { dot: true })].flatMap(
    (path) => readFileSync(path, "utf8").match(/(?<=OWNER\/steergate(@|\.git#|\/|\s+re[vf]: ))v[\d.]*\d/g) ?? [],
  );
  expect(new Set(refs)).toEqual(new Set([`v${VERSION.split(".")[0]}`, `v${VERSION}`]));
});

test("every fenced block is of a known kind", () => {
  const unknown = blocks.filter((block) => !kindOf(block)).map(({ page, line }) => `${page}:${line}`);
  expect(unknown, "Say how to run it in test/docs/examples/kinds.ts").toEqual([]);
  expect(unusedKinds()).toEqual([]);
});

testBlocks("quick");
