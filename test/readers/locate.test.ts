import { expect, test } from "vitest";
import { createLocator } from "../../src/readers/locate.js";

const files = [
  "index.js",
  "src/a.js",
  "web/src/a.js",
  "web/only.js",
  "src/sp ace/é.js",
  "jvm/main/com/acme/App.java",
  "x/dup.c",
  "y/dup.c",
  "calc/calc.go",
  "__init__.py",
];

test.each([
  ["from the root", "", "src/a.js", "src/a.js"],
  ["from cwd before the root", "web", "src/a.js", "web/src/a.js"],
  ["from the root when cwd lacks it", "web", "index.js", "index.js"],
  ["with dots", "web", "./../src/a.js", "src/a.js"],
  ["absolute", "web", "/repo/src/a.js", "src/a.js"],
  ["a file URI", "", "file:///repo/src/sp%20ace/%C3%A9.js", "src/sp ace/é.js"],
  ["another machine's path, by its longest ending", "", "/home/runner/work/r/r/web/src/a.js", "web/src/a.js"],
  ["a container's path, from cwd", "web", "/app/only.js", "web/only.js"],
  ["a Windows path", "", "D:\\a\\r\\src\\a.js", "src/a.js"],
  ["a Windows URI", "", "file:///c:/a/r/src/a.js", "src/a.js"],
  ["a relative Windows path", "", ".\\src\\a.js", "src/a.js"],
  ["a class's path below a source root", "", "com/acme/App.java", "jvm/main/com/acme/App.java"],
  ["a Go import path", "", "example.com/mod/calc/calc.go", "calc/calc.go"],
  ["not one of two namesakes", "", "dup.c", undefined],
  ["not a build product with a source's name", "", "/repo/dist/index.js", undefined],
  ["not a relative build product", "", "dist/index.js", undefined],
  ["not a dependency", "", "/other/node_modules/x/index.js", undefined],
  ["not an installed Python package", "", "/venv/lib/python3.12/site-packages/x/__init__.py", undefined],
  ["not a URL", "", "https://example.com/index.js", undefined],
  ["not Node's own", "", "node:internal/index.js", undefined],
])("%s", (_, cwd, printed, expected) => {
  expect(createLocator({ root: "/repo", cwd, files })(printed)).toBe(expected);
});

test("a root on Windows matches whatever the drive's case", () => {
  expect(createLocator({ root: "C:\\repo", cwd: "", files })("c:\\repo\\src\\a.js")).toBe("src/a.js");
});
