import { type Change } from "./../model/change.js";
/** Each file's content, by its path from the root. */
export type Files = Readonly<Record<string, string>>;
export interface Sides {
    /** The whole tree before the change. */
    before?: Files;
    /** The whole tree after it: a file that is only in `before` was deleted. */
    after?: Files;
    /** Old path to new path. A file that moved unchanged needs no mention. */
    renamed?: Readonly<Record<string, string>>;
}
/** The change between two tables of files, as the gate would read it from git. */
export declare function changeBetween({ before, after, renamed }: Sides): Change;
