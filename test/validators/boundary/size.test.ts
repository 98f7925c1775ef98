import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import size from "../../../validators/boundary/size.js";

const options = { maxFileBytes: 4 };

testValidator(test, size, [
  { name: "passes a file at the limit", options, after: { a: "1234" }, findings: [] },
  {
    name: "counts bytes, not letters",
    options,
    after: { a: "ééé" },
    findings: [{ path: "a", rule: "file-too-large" }],
  },
  {
    name: "passes a large file that shrank or moved",
    options,
    before: { a: "1234567", b: "abcdefg" },
    after: { a: "123456", c: "abcdefg" },
    findings: [],
  },
  {
    name: "reports a large file that grew",
    options,
    before: { a: "123456" },
    after: { a: "1234567" },
    findings: [{ path: "a" }],
  },
  {
    name: "limits the files",
    options: { maxFiles: 1 },
    after: { a: "1", b: "2" },
    findings: [{ rule: "too-many-files" }],
  },
  {
    name: "counts added and removed lines",
    options: { maxLines: 1 },
    before: { a: "1\n" },
    after: { a: "2\n" },
    findings: [{ rule: "too-many-lines" }],
  },
  {
    name: "does not count a lockfile's lines",
    options: { maxLines: 1 },
    after: { "yarn.lock": "1\n2\n3\n" },
    findings: [],
  },
]);
