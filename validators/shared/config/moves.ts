import { posix } from "node:path";
import type { Change } from "../../../src/sdk/builtin.js";
import { isFields } from "../../../src/sdk/builtin.js";
import { entriesOf } from "../documents/values.js";

/** A config in `folder`, as it would read had its paths followed the files and folders that the change renamed. */
export async function withMoves(config: unknown, change: Change, folder: string): Promise<unknown> {
  const renamed = change.files.flatMap(({ oldPath, path }) => (oldPath ? [differingParts(oldPath, path)] : []));
  if (renamed.length === 0) return config;
  const taken = new Set((await change.list("base")).flatMap(prefixesOf));
  const moves = new Map(
    renamed
      .filter(([, to]) => to !== "" && !taken.has(to))
      .map(([from, to]) => [posix.relative(folder, from), posix.relative(folder, to)]),
  );
  const follow = (text: string): string => {
    const from = prefixesOf(text).findLast((prefix) => moves.has(prefix));
    return from ? moves.get(from) + text.slice(from.length) : text;
  };
  const rewrite = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(rewrite);
    if (isFields(value))
      return Object.fromEntries(entriesOf(value).map(([key, inner]) => [follow(key), rewrite(inner)]));
    return typeof value === "string" ? follow(value) : value;
  };
  return rewrite(config);
}

function prefixesOf(path: string): string[] {
  return path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
}

/** Two paths less the ending that they share. */
function differingParts(first: string, second: string): [string, string] {
  const [from, to] = [first.split("/"), second.split("/")];
  while (from.length > 0 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return [from.join("/"), to.join("/")];
}
