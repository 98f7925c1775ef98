import { isNotSource } from "./not-source.js";

const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|cs|php|sh|vue|svelte)$/;

/** The extensions of the code at a path, which may be named from any working directory. */
function languagesIn(name: string, files: readonly string[]): string[] {
  const path = `/${name.replace(/^(<rootDir>|\.)\/|\/(\.\.\.)?$/g, "")}/`;
  return files.filter((file) => `/${file}/`.includes(path)).flatMap((file) => CODE.exec(file)?.[1] ?? []);
}

/** Of the paths dropped from a list, those that no kept path covers and that still hold code like the kept ones'. */
export function leftOut(dropped: readonly string[], kept: readonly string[], files: readonly string[]): string[] {
  const covers = (path: string, name: string): boolean =>
    /^\.\/?(\.\.\.)?$/.test(path) ||
    name.startsWith(path.includes("*") ? path.replace(/\*.*/, "") : path.replace(/\/?$/, "/"));
  if (dropped.length === 0) return [];
  const others = files.filter((file) => !dropped.some((name) => file.startsWith(`${name}/`)));
  const languages = new Set(kept.flatMap((path) => languagesIn(path, others)));
  return dropped.filter(
    (name) =>
      !isNotSource(name) &&
      !kept.some((path) => covers(path, name)) &&
      languagesIn(name, files).some((language) => languages.has(language)),
  );
}
