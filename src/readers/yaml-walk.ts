import type * as Yaml from "yaml";

/** The library searches the document anew for each alias. */
export const MAX_ALIASES = 2000;

/** The library's own search for repeated keys is quadratic. */
export const YAML_OPTIONS = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;

export interface YamlMistakes {
  /** An alias with no anchor before it, such as an unquoted `*.md`. A scalar that is returned takes its place. */
  strayAlias?(alias: Yaml.Alias): Yaml.Scalar;
  repeatedKey?(key: Yaml.Scalar): void;
  /** What to throw. Default: a plain error. */
  tooManyAliases?(cause: string, alias: Yaml.Alias): Error;
}

/** Finds what the parser lets by. The caller hands over the library, so that importing this does not load it. */
export function walkYaml(
  { visit, isMap, isScalar }: Pick<typeof Yaml, "visit" | "isMap" | "isScalar">,
  document: Yaml.Document,
  { strayAlias, repeatedKey, tooManyAliases = (cause) => new Error(cause) }: YamlMistakes,
): void {
  const anchors = new Set<string | undefined>();
  let aliases = 0;
  visit(document, {
    Value(_key, node) {
      anchors.add(node.anchor);
      if (repeatedKey === undefined || !isMap(node)) return;
      const seen = new Set<string>();
      for (const { key } of node.items) {
        // A merge key's value is a symbol.
        if (!isScalar(key) || typeof key.value === "symbol") continue;
        if (seen.has(String(key.value))) repeatedKey(key);
        seen.add(String(key.value));
      }
    },
    Alias(_key, alias) {
      if (++aliases > MAX_ALIASES) throw tooManyAliases(`it has more than ${MAX_ALIASES} aliases`, alias);
      return anchors.has(alias.source) ? undefined : strayAlias?.(alias);
    },
  });
}
