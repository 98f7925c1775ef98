import { posix } from "node:path";

const NAMED_URL = /new URL\(\s*(["'])([^"'\n]+)\1\s*,\s*import\.meta\.url\s*\)/g;
/** The module asks where it is, or imports a name that it works out. */
const LOOKS_AROUND =
  /import\.meta|__dirname|__filename|require\.resolve|\b(?:import|require)\s*\((?!\s*(["'])[^"'\n]*\1\s*[,)])/;

/** The files and folders that a module may read at run time, besides those that it imports by name. */
export function neighboursOf(path: string, code: string): string[] {
  const folder = posix.dirname(path);
  const named = [...code.matchAll(NAMED_URL)].map(([, , target = ""]) => posix.join(folder, target));
  return LOOKS_AROUND.test(code.replace(NAMED_URL, "")) ? [folder, ...named] : named;
}
