export interface Line {
    /** 1-based. */
    line: number;
    /** Without its line ending. */
    text: string;
}
/** A run of changed lines. With a count of 0, the start is the line that it follows. */
export interface Hunk {
    baseStart: number;
    baseCount: number;
    headStart: number;
    headCount: number;
}
export interface ParsedPatch {
    hunks: Hunk[];
    added: Line[];
    removed: Line[];
}
/** Reads hunks with no context and no file headers, so that a line's first character says what it is. */
export declare function parseHunks(patch: Uint8Array): ParsedPatch;
/** Where a line of the base stands in the head. A line that was rewritten maps to its replacement. */
export declare function lineInHead(hunks: readonly Hunk[], line: number): number;
