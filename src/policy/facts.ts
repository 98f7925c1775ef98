import type { PolicyFacts } from "../sdk/validator.js";
import { fileNames, fromRoot, OWN_FOLDER, pathIn } from "./home.js";
import type { Layers } from "./layers.js";
import { leavesOf } from "./tree.js";
import type { PluginRef } from "./types.js";

/** The keys whose values are paths or globs from the root. */
const PATH_KEYS =
  /^(scopes\..+|validatorDirs|frontmatter|validators\.[^:]+:[\w.-]+\.(paths|inputs|cwd)|validators\.boundary:scope\.options\.allow)$/;

/** What validators may know of the policy. */
export function factsOf(read: Layers, validatorDirs: readonly string[], plugins: readonly PluginRef[]): PolicyFacts {
  const { source } = read.repository;
  const orgPaths = read.homes
    .filter((home) => home.source === source && home !== read.repository)
    .flatMap((home) =>
      [...fileNames("policy"), ...fileNames("managed"), "plugins", "validators", "skills"].map((name) =>
        pathIn(home, name),
      ),
    );
  const ownPaths = [
    OWN_FOLDER,
    ...read.frontmatter.filter((pattern) => !pattern.startsWith("!")).map(fromRoot),
    ...validatorDirs,
    ...orgPaths,
    ...plugins.flatMap((plugin) => (plugin.kind === "file" && plugin.source === source ? plugin.path : [])),
  ];
  const namedPaths = read.layers
    .filter(({ name }) => name === "repository" || name === "frontmatter")
    .flatMap(({ tree }) => leavesOf(tree))
    .filter(([path]) => PATH_KEYS.test(path.join(".")))
    .flatMap(([, { value, place }]) =>
      [value]
        .flat()
        .flatMap((pattern) => (typeof pattern === "string" ? { pattern, path: place.file, line: place.line } : [])),
    );
  return { ownPaths: [...new Set(ownPaths)], namedPaths };
}
