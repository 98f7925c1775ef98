import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";
import { edits } from "./test-edits.js";

const weakened = { rule: "assertion-weakened", level: "review" };
const excused = { rule: "assertion-weakened", level: "warn" };

describe("a call count that is stated another way", () => {
  const py = (tally) => `run()\nbell.ring.«assert_called_once_with¦assert_called_with»("a")«¦\n${tally}»`;
  edits([
    ["py", py("assert bell.ring.call_count == 1")],
    ["py", py("assert bell.ring.call_count >= 1"), weakened],
    ["py", py("assert bell.stop.call_count == 1"), weakened],
    ["go", 'bell.On("Ring")«.Once()¦»\nassert.Equal(t, 1, Run())\n«¦bell.AssertNumberOfCalls(t, "Ring", 1)»'],
    ["go", 'bell.On("Ring")«.Once()¦»\nassert.Equal(t, 1, Run())\n«¦bell.AssertNumberOfCalls(t, "Stop", 1)»', weakened],
    ["rb", "expect(bell).to receive(:ring).«exactly(2).times¦twice»\nrun"],
    ["rb", "expect(bell).to receive(:ring)«.exactly(1).times¦»\nrun"],
    ["js", "sinon.assert.«calledOnce(ring)¦callCount(ring, 1)»;"],
  ]);
});

describe("a check that never asked for more than that something exists", () => {
  edits([
    ["js", "expect(till.ring).«to.be.a('function')¦toBeInstanceOf(Function)»;"],
    ["py", 'assert «"ring" in dir(till)¦hasattr(till, "ring")»'],
    ["java", "Coin coin = find();\n«assertEquals(false, coin == null)¦assertNotNull(coin)»;", excused],
  ]);
});

describe("an input that is now allowed, in a test whose docstring changes too", () => {
  edits([
    [
      "pyFile",
      'def test_«refuses_tin¦takes_tin»():\n    """Tin is «refused¦taken»."""\n    «with pytest.raises(ValueError):\n        ring("tin")¦assert ring("tin")»',
    ],
  ]);
});

describe("an expected value that moves into a search", () => {
  const js = (wanted) =>
    `«expect(names()).toContain("gold");¦const coin = coins().find(({ name }) => ${wanted});\nexpect(coin).toBeDefined();»`;
  edits([
    ["js", js('name === "gold"'), excused],
    ["js", js("name"), weakened],
  ]);
});

describe("a name that only sounds stateful, asynchronous or dated", () => {
  const twice = (check) => `${check}\n«${check}\n¦»`;
  edits([
    ["rs", twice("assert_eq!(next_power(3), 4);")],
    ["rs", twice("assert_eq!(next_coin(&mut purse), 4);"), weakened],
    ["js", twice("expect(fs.readFileSync(path)).toBe('a');")],
    [
      "js",
      "«for (const coin of coins) {¦await pool.forEach(coins, async (coin) => {»\nexpect(await ring(coin)).toBe(1);\n}«¦);»",
    ],
    [
      "js",
      "«for (const coin of coins) {¦_.forEach(coins, async (coin) => {»\nexpect(await ring(coin)).toBe(1);\n}«¦);»",
      weakened,
    ],
    [
      "pyFile",
      "from till import version_info\ndef test_rings():\n    «¦if version_info < (3, 0):\n        »assert ring() == 1",
    ],
  ]);
});

testValidator(test, validator, [
  {
    name: "a test file whose name ends in capitals before Test",
    before: { "URLTest.kt": "class URLTest {\n@Test fun parses() { assertEquals(1, parse()) }\n}\n" },
    after: {},
    findings: [{ rule: "test-removed", level: "review" }],
  },
]);
