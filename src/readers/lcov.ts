import { BrokenReport, type LineHits, type Reader } from "./reading.js";

const RECORD = /^[ \t]*(?:SF:(.*)|DA:(\d+),([^,\s]+)|(end_of_record))/gm;

export const readLcov: Reader = (text) => {
  const coverage: LineHits = [];
  let open: LineHits[number] | undefined;
  for (const [, path, line, hits, end] of text.matchAll(RECORD)) {
    if (end !== undefined) open = undefined;
    else if (path === undefined) open?.[1].push([Number(line), Math.max(Number(hits) || 0, 0)]);
    else if (open !== undefined) break;
    else {
      open = [path.trim(), []];
      coverage.push(open);
    }
  }
  if (open !== undefined) throw new BrokenReport(`is cut off: the record of ${open[0]} has no end_of_record`);
  return { coverage };
};
