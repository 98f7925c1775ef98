import { copyFileSync, existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, posix, resolve, sep } from "node:path";
import { type Change, pathsOf } from "../../model/change.js";
import type { Side } from "../../model/finding.js";
import { LOCKFILE_MANIFESTS } from "../../model/manifests.js";
import { isTestFile } from "../../model/test-files.js";
import type { Tree } from "./job.js";

/** Hidden folders of node_modules that hold packages. The others are caches, which a run would write to. */
const STORES = [".pnpm", ".bun", ".store"];
const PYTHON_PROJECT = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg)$/;

/** Variables that would lead a command back to the checkout, pointed at the other tree. */
export function redirected(env: Record<string, string>, checkout: string, { root }: Tree): Record<string, string> {
  const moved = ["GITHUB_WORKSPACE", "PYTHONPATH", "RUBYLIB", "PERL5LIB", "GOWORK"].flatMap((name) => {
    const paths = env[name]?.split(delimiter).map((path) => movedTo(root, checkout, path));
    return paths ? [[name, paths.join(delimiter)]] : [];
  });
  // Otherwise npx would download a tool that this tree lacks, at whatever version is newest.
  return {
    npm_config_yes: "false",
    ...env,
    ...Object.fromEntries(moved),
    STEERGATE_WORKSPACE: root,
    STEERGATE_CHECKOUT: checkout,
  };
}

function movedTo(root: string, checkout: string, path: string): string {
  const isOwn =
    `${path}${sep}`.startsWith(checkout + sep) && !/node_modules|site-packages/.test(path.slice(checkout.length));
  return isOwn ? root + path.slice(checkout.length) : path;
}

/**
 * Stands in for `setup`: lends the tree the packages that are installed for the checkout,
 * in such a way that the repository's own code comes from the tree. Gives variables to add.
 */
export async function borrowDependencies(
  tree: Tree,
  side: Side,
  from: { checkout: string; change: Change; env: Record<string, string> },
): Promise<Record<string, string>> {
  const files = await tree.files();
  if (side === "head" || !changesLockfile(from.change)) {
    for (const manifest of files.filter((path) => posix.basename(path) === "package.json")) {
      const modules = posix.join(posix.dirname(manifest), "node_modules");
      const [source, target] = [join(from.checkout, modules), join(tree.root, modules)];
      if (existsSync(source) && !existsSync(target))
        mirror(source, target, (path) => movedTo(tree.root, from.checkout, path));
    }
  }
  // An editable install points at the checkout, and PYTHONPATH comes before it.
  const projects = new Set(files.filter((path) => PYTHON_PROJECT.test(path) && !isTestFile(path)).map(posix.dirname));
  const sources = [...projects].flatMap((project) => {
    const isPackage = (folder: string): boolean => existsSync(join(folder, "__init__.py"));
    return [join(tree.root, project, "src"), join(tree.root, project)].filter(
      (folder) => existsSync(folder) && !isPackage(folder),
    );
  });
  return sources.length === 0 ? {} : { PYTHONPATH: [from.env.PYTHONPATH, ...sources].filter(Boolean).join(delimiter) };
}

/** The base must not be judged with packages that only the change asks for. */
function changesLockfile({ files }: Change): boolean {
  return files.flatMap(pathsOf).some((path) => LOCKFILE_MANIFESTS.get(posix.basename(path)) === "package.json");
}

/** A folder of links to the installed packages. Links to the repository's own packages lead into the tree. */
function mirror(source: string, target: string, intoTree: (path: string) => string): void {
  mkdirSync(target, { recursive: true });
  for (const item of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, item.name), join(target, item.name)];
    if (item.isSymbolicLink()) symlinkSync(intoTree(resolve(dirname(from), readlinkSync(from))), to, "junction");
    else if (item.isFile()) copyFileSync(from, to);
    else if (item.name.startsWith("@") || item.name === ".bin") mirror(from, to, intoTree);
    else if (!item.name.startsWith(".") || STORES.includes(item.name)) symlinkSync(from, to, "junction");
  }
}
