/** Names that test runners collect wherever the file is. */
const TEST_NAME = new RegExp(
  [
    String.raw`[._-](test|spec|test-d|cy|e2e)\.[cm]?[jt]sx?$`,
    String.raw`^test([._-].*)?\.[cm]?[jt]sx?$`,
    String.raw`^test_.*\.(py|rb|c|cc|cpp|lua|sh|R)$`,
    String.raw`^(tests?|conftest)\.(py|rs)$`,
    String.raw`_(tests?|unittest)\.(py|go|rb|rs|c|cc|cpp|exs|dart|lua|clj|zig)$|_test\.sh$`,
    String.raw`_spec\.(rb|lua|cr)$`,
    String.raw`([^\W_](Tests?|TestCase)|[a-z0-9]IT)\.(java|kt|scala|groovy|cs|fs|vb|swift|php|m)$`,
    String.raw`\.(bats|snap|ambr)$`,
  ].join("|"),
);

const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|__snapshots__|testdata|e2e|(unit|integration|functional)[_-]?tests?)\/|[a-z.](Tests?|Specs)\//;
/** Elsewhere, a folder of this name often holds specifications or product code. */
const SPEC_FILE = /(^|\/)specs?\/.*\.(rb|lua|cr|[cm]?[jt]sx?)$/;

/** Whether a runner would pick the file up by its name alone. */
export function hasTestName(path: string): boolean {
  return TEST_NAME.test(path.slice(path.lastIndexOf("/") + 1));
}

/** Tests, and the fixtures, snapshots and helpers in their folders. Rust's inline tests are not told by a path. */
export function isTestFile(path: string): boolean {
  return hasTestName(path) || TEST_FOLDER.test(path) || SPEC_FILE.test(path);
}

const SNAPSHOT = /\.(snap|ambr|golden|snapshot)$|\.(approved|verified)\.\w+$|(^|\/)__snapshots__\//;

export function isSnapshot(path: string): boolean {
  return SNAPSHOT.test(path);
}
