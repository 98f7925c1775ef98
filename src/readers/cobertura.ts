import { type LineHits, position, type Reader } from "./reading.js";
import { visitXml } from "./xml.js";

export const readCobertura: Reader = (text, { locate }) => {
  const coverage: LineHits = [];
  const sources: string[] = [];
  let inSource = false;
  visitXml(text, ["coverage"], {
    open(element, { filename, number, hits }) {
      inSource = element === "source";
      if (element === "class" && filename) {
        // Another machine's path is matched by its ending, and the longest match is the true one.
        const matchOf = (path: string): number => locate(path)?.length ?? 0;
        const below = sources.map((source) => `${source}/${filename}`).filter(matchOf);
        coverage.push([below.sort((first, second) => matchOf(second) - matchOf(first))[0] ?? filename, []]);
      }
      const line = element === "line" ? position(number) : undefined;
      if (line !== undefined) coverage.at(-1)?.[1].push([line, Number(hits) || 0]);
    },
    text(content) {
      if (inSource && content.trim() !== "") sources.push(content.trim());
    },
    close() {
      inSource = false;
    },
  });
  return { coverage };
};
