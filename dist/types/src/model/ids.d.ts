export declare const CATEGORIES: readonly ["boundary", "contract", "integration", "regression", "external", "custom"];
export type Category = (typeof CATEGORIES)[number];
export declare const ID_PATTERN: RegExp;
/** An id as a person typed it, in a label or a flag: case and spaces around its halves do not matter. */
export declare function parseId(typed: string, place: string): string;
export declare function splitId(id: string): {
    prefix: string;
    name: string;
};
export declare function categoryOf(id: string): Category | undefined;
