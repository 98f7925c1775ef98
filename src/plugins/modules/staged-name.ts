/** The compiled copy of a module lies beside it, with an extension that no package.json can overrule. */
export function stagedName(path: string, format: "mjs" | "cjs"): string {
  return `${path}.staged.${format}`;
}

export function withoutStaging(text: string): string {
  return text.replace(/\.staged\.[mc]js\b/g, "");
}
