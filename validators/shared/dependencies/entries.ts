import { posix } from "node:path";
import { REQUIREMENTS } from "./declared.js";

/** One package in a lockfile. */
export interface Entry {
  name: string;
  /** Its part of the file. */
  body: string;
  offset: number;
  /** Where npm installs it, which tells one copy of a package from another. */
  place?: string;
}

interface Layout {
  /** Matches where an entry starts, and captures its name. */
  start: RegExp;
  hash: RegExp;
  /** Entries that have no hash by nature. */
  unhashed?: RegExp;
}

const NPM: Layout = {
  start: /node_modules\/((?:@[^"/]+\/)?[^"/]+)"\s*:\s*\{/g,
  hash: /"integrity"\s*:\s*"sha/,
  unhashed: /"(link|inBundle|extraneous)"\s*:\s*true|"resolved"\s*:\s*"(git|file)/,
};
const TOML_ENTRY = /^\[\[package\]\][ \r]*\nname = "(.+)"/gm;
const PYTHON: Layout = {
  start: TOML_ENTRY,
  hash: /hash = "\w+:\w/,
  unhashed: /\b(git|editable|virtual|directory|path) = "|type = "(git|directory)"/,
};

const LAYOUTS: Readonly<Record<string, Layout>> = {
  "package-lock.json": NPM,
  "npm-shrinkwrap.json": NPM,
  "yarn.lock": {
    start: /^"?(@?[^\s@"#]+)@.*: *$/gm,
    hash: /^ {2}(integrity|checksum:) \S/m,
    unhashed: /@(workspace|link|portal|file|patch|git\S*):|conditions:|codeload/,
  },
  "pnpm-lock.yaml": {
    start: /^ {2}['"]?\/?(@?[^\s@'"]+?)(?:@|\/\d+\.\d).*:[ \r]*\n(?= {4}resolution:)/gm,
    hash: /integrity: sha/,
    unhashed: /type: (git|directory)|directory:|codeload|gitHosted/,
  },
  "Cargo.lock": { start: TOML_ENTRY, hash: /^checksum = "\w/m, unhashed: /^(?![\s\S]*source = "(registry|sparse))/ },
  "uv.lock": PYTHON,
  "poetry.lock": PYTHON,
  "pdm.lock": PYTHON,
};
const PIP: Layout = { start: /^([A-Za-z\d][\w.-]*)(?:\[.*\])?==/gm, hash: /--hash[= ]/ };

export function layoutOf(path: string): Layout | undefined {
  return REQUIREMENTS.test(path) ? PIP : LAYOUTS[posix.basename(path)];
}

/** The entries that `wanted` accepts. It scans, because parsing a large lockfile costs seconds and gigabytes. */
export function entriesIn(text: string, { start }: Layout, wanted: (body: string, name: string) => boolean): Entry[] {
  const entries: Entry[] = [];
  let open: { name: string; offset: number } | undefined;
  const close = (end: number): void => {
    const body = text.slice(open?.offset, end);
    if (!open || !wanted(body, open.name)) return;
    const { name, offset } = open;
    const place = start === NPM.start ? text.slice(text.lastIndexOf('"', offset), offset) + name : undefined;
    entries.push({ name, offset, body, place });
  };
  for (const { 1: name = "", index } of text.matchAll(start)) {
    close(index);
    open = { name, offset: index };
  }
  close(text.length);
  return entries;
}
