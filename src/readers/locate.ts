import { posix } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { lazy, memoize } from "../model/memoize.js";
import type { Locate } from "./reading.js";

export interface Layout {
  /** Where the tool ran: the tree's root on disk, and the command's folder from there. */
  root: string;
  cwd: string;
  files: readonly string[];
}

const ABSOLUTE = /^(\/|[a-z]:\/)/i;
/** Other people's code, whose files often share a name with one of the repository's. */
const FOREIGN =
  /(^|\/)(node_modules|(site|dist)-packages|pkg\/mod|\.cargo|\.rustup|gems|hostedtoolcache)\/|^\/usr\/(local\/)?(lib|include|go)\b|\/lib\/python\d/;

/** Maps what a tool printed to a file of the repository. It gives nothing rather than one of several. */
export function createLocator(layout: Layout): Locate {
  const files = new Set(layout.files);
  const root = `${slashed(layout.root).replace(/\/$/, "")}/`;
  const byName = lazy(() => groupByName(layout.files));
  const fromCwdOrRoot = (path: string): string | undefined =>
    [posix.join(layout.cwd, path), path].find((candidate) => files.has(candidate));

  /** `/other/machine/src/a.c` or `example.com/module/src/a.go`, by its longest ending that is a file. */
  const byEnding = (path: string): string | undefined => {
    for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) {
      const found = fromCwdOrRoot(path.slice(slash + 1));
      if (found !== undefined) return found;
    }
    return undefined;
  };
  /** `com/acme/App.java`, as the only file that ends so. */
  const asEnding = (path: string): string | undefined => {
    const all = (byName().get(posix.basename(path)) ?? []).filter((file) => file.endsWith(`/${path}`));
    const near = all.length > 1 ? all.filter((file) => file.startsWith(posix.join(layout.cwd, "/"))) : all;
    return near.length === 1 ? near[0] : undefined;
  };

  return memoize((printed: string) => {
    if (files.has(posix.join(layout.cwd, printed)) && !printed.startsWith("/")) return posix.join(layout.cwd, printed);
    if (/^(?!file:)[a-z]{2,}:/i.test(printed)) return undefined;
    const path = posix.normalize(slashed(printed));
    if (path.startsWith(root)) return [path.slice(root.length)].find((inside) => files.has(inside));
    const absolute = ABSOLUTE.test(path);
    const exact = absolute ? undefined : fromCwdOrRoot(path);
    if (exact !== undefined || FOREIGN.test(path)) return exact;
    if (absolute || path.startsWith("../")) return byEnding(path);
    return asEnding(path) ?? (/^[\w-]+(\.[\w-]+)+\/|\.go$/.test(path) ? byEnding(path) : undefined);
  });
}

/** A path or `file:` URI of any platform, with forward slashes and an upper-case drive. */
function slashed(printed: string): string {
  const path = /^file:/i.test(printed) ? decodePercents(printed.replace(/^file:(\/\/(localhost)?)?/i, "")) : printed;
  return path.replaceAll("\\", "/").replace(/^(?:\/\/\?)?\/?([a-z]:\/)/i, (_, drive: string) => drive.toUpperCase());
}

function groupByName(files: readonly string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const name = posix.basename(file);
    if (groups.get(name)?.push(file) === undefined) groups.set(name, [file]);
  }
  return groups;
}
