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
        const below = sources.map((source) => `${source}/${filename}`).find((path) => locate(path) !== undefined);
        coverage.push([below ?? filename, []]);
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
