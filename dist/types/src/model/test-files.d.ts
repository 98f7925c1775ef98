/** Whether a runner would pick the file up by its name alone. */
export declare function hasTestName(path: string): boolean;
/** Tests, and the fixtures, snapshots and helpers in their folders. Rust's inline tests are not told by a path. */
export declare function isTestFile(path: string): boolean;
export declare function isSnapshot(path: string): boolean;
