import { readFileSync } from "node:fs";
import fastGlob from "fast-glob";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";

export interface Block {
  page: string;
  line: number;
  lang: string;
  text: string;
}

export const flattened = (node: Nodes): Nodes[] => [
  node,
  ...("children" in node ? node.children.flatMap(flattened) : []),
];

const paths = fastGlob.sync(["*.md", "docs/**/*.md", "examples/**/README.md"]).sort();
export const pages = new Map(paths.map((page) => [page, flattened(fromMarkdown(readFileSync(page, "utf8")))]));

export const blocks = [...pages].flatMap(([page, nodes]) =>
  nodes.flatMap((node): Block[] =>
    node.type === "code"
      ? [{ page, line: node.position.start.line, lang: node.lang ?? "", text: `${node.value}\n` }]
      : [],
  ),
);

/** The files that a page's blocks spell out, each under the path in its first comment. */
export function filesOf(page: string) {
  const files = blocks.flatMap((block) => {
    const path = /^(?:#!.*\n)?(?:\/\/|#) (\.steergate\/\S+)/.exec(block.text)?.[1];
    return path && block.page === page ? [[path, block.text]] : [];
  });
  return Object.fromEntries(files) as Record<string, string>;
}
