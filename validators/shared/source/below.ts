/** The paths inside a folder, as seen from there. */
export function pathsBelow(folder: string, paths: readonly string[]): readonly string[] {
  if (folder === ".") return paths;
  return paths.filter((path) => path.startsWith(`${folder}/`)).map((path) => path.slice(folder.length + 1));
}
