import { posix } from "node:path";
import { parseDocument } from "../../../validators/shared/documents/document.js";
import { type Table, tableOf } from "../../../validators/shared/documents/values.js";
import { GateError } from "../../model/errors.js";
import type { FileSource } from "../../model/source.js";
import { decode } from "../../model/text.js";

/** A folder of the repository that has a manifest. Its paths start from there. */
export class Project {
  readonly files: string[];

  /** `folder` is "" or "apps/web". */
  constructor(
    private readonly source: FileSource,
    paths: readonly string[],
    readonly folder: string,
  ) {
    const prefix = folder && `${folder}/`;
    this.files = paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  }

  first(...names: string[]): string | undefined {
    return names.find((name) => this.files.includes(name));
  }

  fromRoot(name: string): string {
    return posix.join(this.folder, name);
  }

  /** Empty when there is no such file. */
  async text(name: string): Promise<string> {
    return decode((await this.source.read(this.fromRoot(name))) ?? new Uint8Array());
  }

  async table(name: string): Promise<Table> {
    if (!this.first(name)) return {};
    const { value, fault } = await parseDocument(name, await this.text(name));
    if (!fault) return tableOf(value);
    throw new GateError(
      "unreadable-manifest",
      `${this.fromRoot(name)}${fault.line ? `:${fault.line}` : ""} cannot be read: ${fault.cause}`,
      "Mend it, or pass `--checks none` to leave the project's commands out.",
    );
  }
}

/** Names that are safe in a workflow, a glob and an id, at most two deep. */
const PLAIN_FOLDER = /^[a-z\d][\w.-]*(\/[a-z\d][\w.-]*)?$/i;
const SIDE_FOLDER =
  /(^|\/)(docs?|examples?|samples?|demos?|tests?|testdata|fixtures|e2e|bench(es|marks?)?|fuzz|scripts|tools|templates?|vendor|third[_-]party|node_modules|website)(\/|$)/i;

/** The root if it has one of these manifests, or else the outermost folders that do. */
export function projectFolders(paths: readonly string[], manifests: readonly string[]): string[] {
  const all = new Set(paths.filter((path) => manifests.includes(posix.basename(path))).map(posix.dirname));
  if (all.has(".")) return [""];
  return [...all]
    .filter((folder) => PLAIN_FOLDER.test(folder) && !SIDE_FOLDER.test(folder) && !all.has(posix.dirname(folder)))
    .sort();
}
