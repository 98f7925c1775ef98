export interface SourceFile {
  /** POSIX path from the source's root. */
  path: string;
  executable: boolean;
}

/** Files that the gate trusts: a commit, or a folder. Symbolic links that stay inside it are followed. */
export interface FileSource {
  /** For messages, such as `acme/ci-policy@1a2b3c4`. */
  readonly label: string;
  /** Every file at any depth below a folder, sorted; none if it does not exist. "" is the root. */
  list(folder: string): Promise<SourceFile[]>;
  read(path: string): Promise<Buffer | undefined>;
  /** For a path that cannot be read: whether something else stands in its place, such as a broken link. */
  isObstructed(path: string): Promise<boolean>;
  /**
   * Puts these files and folders on disk, outside the workspace, and returns the root that holds them.
   * Calls add to one root, which is the gate's own to write in and is removed when the gate closes.
   */
  unpack(paths: readonly string[]): Promise<string>;
}
