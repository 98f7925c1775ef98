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

export function grammarOf(path: string): Grammar | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase();
  return (Object.keys(GRAMMARS) as Grammar[]).find((name) => GRAMMARS[name].some((known) => known === extension));
}
