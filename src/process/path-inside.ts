import { isAbsolute, relative, sep } from "node:path";

/** The path from `root` with forward slashes, or nothing when it lies outside. */
export function pathInside(root: string, path: string): string | undefined {
  const inside = relative(root, path).replaceAll(sep, "/");
  return isAbsolute(inside) || /^\.\.(\/|$)/.test(inside) ? undefined : inside;
}
