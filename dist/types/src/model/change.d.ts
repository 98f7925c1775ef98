import type { Side } from "./finding.js";
import { type Hunk, type Line } from "./hunks.js";
import type { SyntaxFacts } from "./syntax.js";
export interface FileFacts {
    /** For a deleted file, where it was. */
    readonly path: string;
    /** Set on a rename. */
    readonly oldPath?: string;
    readonly status: "added" | "modified" | "deleted" | "renamed";
    readonly kind: "file" | "symlink" | "submodule";
    /** Git's octal modes, absent on the side where the file does not exist. */
    readonly mode?: string;
    readonly oldMode?: string;
    /** Git's id of the content in the head; for a deleted file, in the base. */
    readonly objectId: string;
    /** Bytes in the head; 0 when deleted. */
    readonly size: number;
    /** Bytes in the base; 0 when added. */
    readonly oldSize: number;
    /** It holds a NUL byte. Its lines are still reported, so that one NUL cannot hide them; of an asset, their text. */
    readonly binary: boolean;
}
export interface ChangedFile extends FileFacts {
    addedLines(): Promise<readonly Line[]>;
    removedLines(): Promise<readonly Line[]>;
    hunks(): Promise<readonly Hunk[]>;
    /** False when no added or removed line holds this text. Much cheaper than reading the lines. */
    mayContain(text: string | Buffer): boolean;
    /** False when the patch, with its + and - signs, has no match. */
    mayMatch(pattern: RegExp): boolean;
    /** Undefined on the side where the file does not exist. */
    read(side: Side): Promise<string | undefined>;
    /** Undefined, too, for a language that has no grammar. */
    syntax(side: Side): Promise<SyntaxFacts | undefined>;
}
/** Any file of either side, changed or not, from git's objects and never from the worktree. */
export interface TreeReader {
    read(side: Side, path: string): Promise<string | undefined>;
    list(side: Side): Promise<readonly string[]>;
    syntax(side: Side, path: string): Promise<SyntaxFacts | undefined>;
}
export interface Change extends TreeReader {
    /** The commit that the change is compared with. */
    readonly base: string;
    /** A commit, or the id of a tree that holds the worktree. */
    readonly head: string;
    readonly files: readonly ChangedFile[];
}
export interface FileData extends FileFacts {
    /** Unified hunks with no context and no file headers. */
    readonly patch: Uint8Array;
}
/** The diff as plain data, which can cross to a worker. */
export interface ChangeData {
    readonly base: string;
    readonly head: string;
    readonly files: readonly FileData[];
}
/** Each line that is read takes about 100 bytes of memory. */
export declare const MAX_LINES_READ = 10000000;
export declare function createChange(data: ChangeData, trees: TreeReader): Change;
/** The plain data behind a change, also one whose files were narrowed. */
export declare function changeData({ base, head, files }: Change): ChangeData;
/** The paths that a file's change touches: both ends of a rename. */
export declare function pathsOf(file: Pick<FileFacts, "path" | "oldPath">): string[];
