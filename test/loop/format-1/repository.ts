const test = (name: string, sum: number) =>
  `import assert from "node:assert";\nimport test from "node:test";\n\ntest("${name}", () => {\n  const want = ${sum};\n  assert.equal(1 + 1, want);\n});\n`;

/** The pull request on which the files in this folder were written. */
export const PULL = {
  number: 7,
  author: "Copilot",
  base: {
    ".steergate/policy.yml": `validators:
  contract:patterns: { options: { forbid: [TODO] } }
  custom:unit: { command: node --test --test-reporter=tap, format: tap }
automation: { maxValidationAttempts: 1 }
`,
    "test/old.test.mjs": test("is old", 2),
  },
  change: {
    "src/a.mjs": "// TODO later\n",
    "test/a.test.mjs": test("adds up", 3),
    "test/b.test.mjs": test("is off", 4),
  },
};
