import type { Change, ChangedFile, Side } from "../../../src/sdk/builtin.js";
import { type Document, parseDocument } from "../documents/document.js";
import { type Declared, declaredIn } from "./declared.js";

export interface Manifest extends Document {
  declared: Declared[];
}

/** A changed manifest or settings file. */
export interface ManifestChange {
  path: string;
  base?: Manifest;
  head: Manifest;
}

/** Blanks what Ruby never runs, and keeps the lines' numbers. */
function withoutRubyProse(text: string): string {
  return text.replace(/^=begin\b.*?(^=end\b|(?!.))|^__END__$.*/gms, (prose) => prose.replace(/.+/g, ""));
}

export async function manifestOf(path: string, text: string | undefined): Promise<Manifest | undefined> {
  if (text === undefined) return undefined;
  const document = await parseDocument(path, /Gemfile$/.test(path) ? withoutRubyProse(text) : text);
  return { ...document, declared: declaredIn(path, document.value) };
}

/** Nothing for a manifest that was deleted. A deleted `.npmrc` reads as empty, since npm falls back on its defaults. */
export async function manifestChanges(files: readonly ChangedFile[]): Promise<ManifestChange[]> {
  const changes = files.map(async (file): Promise<ManifestChange[]> => {
    const read = async (side: Side): Promise<Manifest | undefined> => manifestOf(file.path, await file.read(side));
    const [base, head] = await Promise.all([read("base"), read("head")]);
    const now = head ?? (file.path === ".npmrc" ? await manifestOf(file.path, "") : undefined);
    return now === undefined ? [] : [{ path: file.path, base, head: now }];
  });
  return (await Promise.all(changes)).flat();
}

/** A manifest or settings file of the base. */
export type Former = Pick<ManifestChange, "path" | "base">;

/** The base's files of these paths. */
export function formersAt(change: Change, paths: readonly string[]): Promise<Former[]> {
  return Promise.all(
    paths.map(async (path) => ({ path, base: await manifestOf(path, await change.read("base", path)) })),
  );
}

/** The declarations of `manifest` that `other` lacks, or has with another spec. */
export function onlyIn(manifest: Manifest | undefined, other: Manifest | undefined): Declared[] {
  const keyOf = ({ name, spec }: Declared): string => `${name} ${spec}`;
  const known = new Set(other?.declared.map(keyOf));
  return (manifest?.declared ?? []).filter((declared) => !known.has(keyOf(declared)));
}

/** The names of the dependencies that are added, removed or given another spec. */
export function differing(base: Manifest | undefined, head: Manifest): string[] {
  return [...onlyIn(head, base), ...onlyIn(base, head)].map(({ name }) => name);
}
