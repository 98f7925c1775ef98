/** The grammars in `dist/grammars`, and the file extensions that each one reads. */
export const GRAMMARS = {
  javascript: ["js", "jsx", "mjs", "cjs"],
  typescript: ["ts", "mts", "cts"],
  tsx: ["tsx"],
  python: ["py", "pyi"],
  go: ["go"],
  java: ["java"],
  rust: ["rs"],
  ruby: ["rb", "rake"],
  "c-sharp": ["cs"],
} as const satisfies Record<string, readonly string[]>;

export type Grammar = keyof typeof GRAMMARS;

const BY_EXTENSION = new Map<string, Grammar>(
  (Object.keys(GRAMMARS) as Grammar[]).flatMap((name) =>
    GRAMMARS[name].map((extension) => [`.${extension}`, name] as const),
  ),
);

export function grammarOf(path: string): Grammar | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".")).toLowerCase());
}

export const MAX_PARSED_CHARACTERS = 2 * 1024 ** 2;
