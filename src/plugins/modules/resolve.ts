import { posix } from "node:path";
import type { FileSource } from "../../model/source.js";

const EXTENSIONS = [".ts", ".js", ".mts", ".mjs", ".cjs", ".json"];

/** The file that a relative import means, as Node or TypeScript would find it. */
export async function resolveFile(
  source: FileSource,
  importer: string,
  specifier: string,
): Promise<string | undefined> {
  const path = posix.join(posix.dirname(importer), specifier);
  const candidates = [
    path,
    path.replace(/\.([cm]?)js$/, ".$1ts"),
    ...EXTENSIONS.map((extension) => path + extension),
    ...EXTENSIONS.map((extension) => posix.join(path, `index${extension}`)),
  ];
  for (const candidate of new Set(candidates)) if (await source.read(candidate)) return candidate;
  return undefined;
}

/** The trusted `node_modules` folder that holds a package. */
export async function resolvePackage(
  source: FileSource,
  importer: string,
  specifier: string,
): Promise<string | undefined> {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  for (let folder = posix.dirname(importer); ; folder = posix.dirname(folder)) {
    const modules = posix.join(folder, "node_modules");
    if (await source.read(`${modules}/${name}/package.json`)) return modules;
    if (folder === ".") return undefined;
  }
}
