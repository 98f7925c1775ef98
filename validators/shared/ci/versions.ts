const IMAGE = /^(ubuntu|windows|macos)-/i;
const VERSION = /-?(\d+(\.(\d+|x))*|latest)/;
const ONLY_VERSION = /^(py(thon|py)?|node(\.?js)?|ruby|go|jdk|java|rust)?[ -]?[\d._x]+$/i;
const LANGUAGE_CONTAINER =
  /^(?:[\w.-]+\/)*(?:(node|python|ruby|go|rust|php)(?:lang)?[:-](\d[\d.]*)(?:-\w+)*|([\w-]+):(?:stable|latest))$/;
/** The names of each language, and how a manifest states its oldest version. */
const OLDEST: [name: RegExp, statement: RegExp][] = [
  [/^node/i, /"engines"[^}]{0,500}"node": *"[>=^~ v]*(\d[\d.]*)/],
  [/^py/i, /(?:requires-python|python_requires|^python) *= *["']?(?:>=?|\^|~=) *(\d[\d.]*)/m],
  [/^ruby/i, /required_ruby_version[^\n\d]{0,40}[>~][=>] *(\d[\d.]*)/],
  [/^go/i, /^go (\d+\.\d+)/m],
  [/^(rust|msrv|toolchain)/i, /^rust-version *= *"(\d[\d.]*)/m],
  [/^php/i, /"php": *"[>=^~ ]*(\d[\d.]*)/],
];

/** The oldest version of a language that a manifest says it supports. */
export function oldestStated(language: string, manifest: string): string | undefined {
  return OLDEST.find(([names]) => names.test(language))?.[1].exec(manifest)?.[1];
}

/** A container's image as a setup action would name it: `ruby` and `3.1` for `library/ruby:3.1`. */
export function uncontained([axis, value]: readonly [string, string]): [axis: string, value: string] {
  const [, language = axis, version, name] = LANGUAGE_CONTAINER.exec(value) ?? [];
  return [language, version ?? name ?? value];
}

export function isImage(value: string): boolean {
  return IMAGE.test(value);
}

/** A value without its version: `jruby` for `jruby-9.4`. */
export function unversioned(value: string): string {
  return value.toLowerCase().replace(VERSION, "");
}

export function numberIn(value: string): string | undefined {
  return /\d+(\.\d+)*/.exec(value)?.[0];
}

/** Compares as many parts as both have, so `3` is not older than `3.9`. A value with no number stands for the newest. */
export function isOlder(value: string, than: string): boolean {
  const [own = [], other = []] = [value, than].map((text) => (numberIn(text) ?? "9999").split(".").map(Number));
  const at = own.findIndex((part, index) => index < other.length && part !== other[index]);
  return at !== -1 && (own[at] ?? 0) < (other[at] ?? 0);
}

/** Whether `other` names this version, or a release of it: `18.19` and `18.x` for `18`, or `3.13` for `3.13-dev`. */
export function isSameVersion(value: string, other: string): boolean {
  const [kind, otherKind] = [value, other].map((text) => unversioned(text).replace(/-dev$/, ""));
  return value === other || (kind === otherKind && `${numberIn(other)}.`.startsWith(`${numberIn(value)}.`));
}

/** Whether a value only names a version again, as `py39` and `Python 3.9` do for `3.9.1`. */
export function restates(value: string, version: string): boolean {
  const [major, minor] = numberIn(version)?.split(".") ?? [];
  const spelling = new RegExp(`(?<![\\d.])${major}${minor ? `([._]?${minor}|\\.x)` : ""}(?!\\d)`);
  return major !== undefined && ((ONLY_VERSION.test(value) && spelling.test(value)) || unversioned(version) === value);
}

/**
 * Whether a dropped value gave way to a newer one. Hosts retire their images, so any newer image will do.
 * Other versions need one that the change brings in, and must not shrink to less than half.
 */
export function isSuperseded(value: string, before: readonly string[], after: readonly string[]): boolean {
  const alike = (values: readonly string[]): string[] =>
    values.filter((other) => unversioned(other) === unversioned(value));
  const [old, now] = [alike(before), alike(after)];
  if (isImage(value)) return now.some((other) => isOlder(value, other));
  const renewed = now.some((other) => old.every((each) => isOlder(each, other)));
  return renewed && after.length > 1 && now.length * 2 >= old.length;
}
