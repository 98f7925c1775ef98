import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import noEmptyChanges from "../../../validators/boundary/no-empty-changes.js";

testValidator(test, noEmptyChanges, [
  { name: "fails when no file differs", before: { a: "1" }, after: { a: "1" }, findings: [], passed: false },
  { name: "passes an edit", before: { a: "1" }, after: { a: "2" }, findings: [] },
  { name: "passes a deletion", before: { a: "1" }, findings: [] },
  { name: "passes a rename", before: { a: "1" }, after: { b: "1" }, findings: [] },
]);
