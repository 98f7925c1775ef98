import { describe, test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/regression/test-integrity.js";

const removed = (...levels) => levels.map((level) => ({ rule: "test-removed", level }));
const js = (name, code) => `test("${name}", () => {\n  ${code}\n});\n`;
const sums = js("sums", "expect(sum(1, 2)).toBe(3);");

describe("a removed test whose result no code could change", () => {
  const row = (name, path, text, level) => ({ name, before: { [path]: text }, after: {}, findings: removed(level) });
  const java = (code) => ["src/test/CartTest.java", `class CartTest {\n@Test void pays() {\n${code}\n}\n}\n`];
  const script = (code) => ["cart.test.js", js("pays", code)];
  testValidator(test, validator, [
    row("it only fails", ...java('fail("Not written yet.");'), "warn"),
    row("it only adds up", "tests/cart.rs", "#[test]\nfn works() {\n  assert_eq!(2 + 2, 4);\n}\n", "warn"),
    row("it asserts the truth", ...script("expect(true).toBe(true);"), "warn"),
    row("it fails unless a call throws", ...java("try { pay(); fail(); } catch (Refused e) {}"), "review"),
    row("its helper takes literals", ...java('assertParses("1 + 1");'), "review"),
    row("its matcher is the project's", ...script("expect(4).toBeAffordable();"), "review"),
    row("its string runs code", "test_cart.py", 'def test_pays():\n    assert "3" == f"{total()}"\n', "review"),
  ]);
});

describe("a removed test that an unchanged file has too", () => {
  const pays = js("pays in full", "expect(pay(open(), 5)).toBe(0);");
  const top = (from, size = 5) => `import { pay } from "${from}";\nfunction open() {\n  return [${size}];\n}\n`;
  const row = (name, path, text, level) => ({
    name,
    before: { "test/cart.test.js": top("../cart.js") + sums + pays, [path]: text },
    after: { "test/cart.test.js": top("../cart.js") + sums, [path]: text },
    findings: removed(level),
  });
  const go = (name) => `package ${name}\nfunc TestPop(t *testing.T) {\n\tassert.Nil(t, New().Pop())\n}\n`;
  const python = "def test_pays():\n    assert shop.pay(5) == 0\n";
  const copy = { "tests/test_pay.py": `import shop\n${python}` };
  testValidator(test, validator, [
    row("word for word", "test/pay.test.js", top("../cart.js") + pays, "warn"),
    row("in a folder below", "test/unit/pay.test.js", top("../../cart.js") + pays, "warn"),
    row("for another module", "test/pay.test.js", top("../till.js") + pays, "review"),
    row("for another package", "web/test/pay.test.js", top("../cart.js") + pays, "review"),
    row("with another helper", "test/pay.test.js", top("../cart.js", 9) + pays, "review"),
    row("with another value", "test/pay.test.js", top("../cart.js") + pays.replace("5", "0"), "review"),
    row("but skips", "test/pay.test.js", top("../cart.js") + pays.replace("test(", "test.skip("), "review"),
    {
      name: "whatever else a Python file imports",
      before: { ...copy, "tests/test_cart.py": `import os\nimport shop.tax\n${python}` },
      after: copy,
      findings: removed("warn"),
    },
    {
      name: "in another Go package",
      before: { "queue/queue_test.go": go("queue"), "stack/stack_test.go": go("stack") },
      after: { "stack/stack_test.go": go("stack") },
      findings: removed("review"),
    },
  ]);
});

describe("a test deleted beside a new one that shares its words", () => {
  const upload = (title, field, check) =>
    js(title, `const form = newForm();\n  form.attach("${field}", sample);\n  expect(submit(form).${check});`);
  const old = upload("rejects a large file", "large", 'error).toBe("LIMIT")');
  const row = (name, path, title, findings) => ({
    name,
    before: { "limits.test.js": sums + old },
    after: { "limits.test.js": sums, [path]: upload(title, "photo", "count).toBe(1)") },
    findings,
  });
  testValidator(test, validator, [
    row("under another name in another file", "storage.test.js", "keeps the order", removed("review")),
    row("under a like name", "storage.test.js", "rejects large files", []),
    row("in a file of a like name", "upload-limits.test.js", "keeps large photos", removed("warn")),
  ]);
});

describe("a pytest function that leaves its table on the next", () => {
  const table =
    '@pytest.mark.parametrize("mode,text", [("always", "quoted"), ("never", "bare"), ("auto", "mixed quoting")])\n';
  const first = "def test_quotes(mode, text):\n    assert write(mode) == text\n";
  const next = '@pytest.mark.parametrize("size", [1, 2])\ndef test_sizes(size):\n    assert len(write(size)) == size\n';
  const row = (name, left, findings) => ({
    name,
    before: { "test_env.py": table + first + next },
    after: { "test_env.py": table + left + next },
    findings,
  });
  testValidator(test, validator, [
    row("deleted", "", removed("review")),
    row("commented out", first.replace(/^(?=.)/gm, "# "), [{ rule: "test-skipped" }]),
  ]);
});

describe("a test of a message that ends in a value", () => {
  const refusal = '    if bad(kind):\n        raise TypeError(f"A price must be a number, not {kind}")\n';
  const source = (check) => `def parse(kind):\n${check}    return kind\n`;
  const kept = "def test_sums():\n    assert total(1) == 1\n";
  const gone =
    'def test_refuses():\n    with raises(match="A price must be a number, not bytes"):\n        Price(b"")\n';
  const row = (name, check, level) => ({
    name,
    before: { "values.py": source(refusal), "test_price.py": kept + gone },
    after: { "values.py": source(check), "test_price.py": kept },
    findings: removed(level),
  });
  testValidator(test, validator, [
    row("that is deleted", "", "warn"),
    row("that is switched off", refusal.replace("bad(kind)", "False"), "review"),
    row("that is commented out", refusal.replace(/^ /gm, "#"), "review"),
  ]);
});

testValidator(test, validator, [
  {
    name: "a short Minitest method commented out",
    before: { "test/cart_test.rb": "class CartTest < Minitest::Test\ndef test_new\nassert_empty Cart\nend\nend\n" },
    after: {
      "test/cart_test.rb": "class CartTest < Minitest::Test\n# def test_new\n# assert_empty Cart\n# end\nend\n",
    },
    findings: [{ rule: "test-skipped" }],
  },
]);

describe("a test deleted beside a new one in its own file", () => {
  const upload = (title, field, check) =>
    js(title, `const form = newForm();\n  form.attach("${field}", sample);\n  expect(submit(form).${check});`);
  const old = upload("rejects a large file", "large", 'error).toBe("LIMIT")');
  const alike = upload("keeps the order", "photo", "count).toBe(1)");
  const loosely = js("caps uploads", 'expect(limitOf(newForm(), "large")).toBe(sample.size);');
  const unlike = js("greets", 'expect(greeting()).toBe("hello");');
  const row = (name, after, findings) => ({
    name,
    before: { "limits.test.js": old + sums },
    after: { "limits.test.js": after },
    findings,
  });
  testValidator(test, validator, [
    row("a like one further down", sums + alike, removed("review")),
    row("a like one in its place", alike + sums, removed("review")),
    row("a loosely like one further down", sums + loosely, removed("review")),
    row("a loosely like one in its place", loosely + sums, removed("warn")),
    row("an unlike one in its place", unlike + sums, removed("review")),
    row("itself, renamed and edited further down", sums + upload("caps size", "large", 'error).toEqual("LIMIT")'), []),
  ]);
});

describe("a test deleted beside two that went with their subject", () => {
  const code = (...names) => names.map((name) => `export function ${name}(cart) {\n  return cart;\n}\n`).join("");
  const wraps = ["paper", "box"].map((part) => js(part, `expect(giftWrap(cart).${part}).toBe(1);`)).join("");
  const [ribbon, card] = ["ribbon", "card"].map((part) => js(part, `expect(order({ ${part}: 1 }).extra).toBe(2);`));
  const row = (name, tests, findings) => ({
    name,
    before: { "cart.js": code("sum", "giftWrap"), "cart.test.js": tests },
    after: { "cart.js": code("sum"), "cart.test.js": sums },
    findings,
  });
  testValidator(test, validator, [
    row("in one piece with them", wraps + ribbon + sums, removed("warn", "warn", "warn")),
    row("apart from them", wraps + sums + ribbon, removed("warn", "warn", "review")),
    row("as half of the piece", wraps + ribbon + card + sums, removed("warn", "warn", "review", "review")),
  ]);
});
