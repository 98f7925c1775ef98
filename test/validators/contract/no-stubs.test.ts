import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/contract/no-stubs.js";

const stub = { rule: "stub", level: undefined };
const swallowed = { rule: "swallowed-error", level: undefined };
const noted = { rule: "swallowed-error", level: "warn" };
const THROWS = 'function pay() {\n  throw new Error("Not implemented");\n}\n';

const ADDED = [
  ["a.ts", THROWS, { ...stub, line: 1, message: /new function "pay"/ }],
  ["a.ts", 'const pay = () => { throw new Error("TODO"); };', stub],
  ["a.ts", "function pay() {\n  // TODO: implement\n  return null;\n}", stub],
  ["a.ts", 'function pay(kind) {\n  if (kind) return 1;\n  throw new Error("not implemented");\n}'],
  ["a.ts", 'abstract class A {\n  pay() { throw new Error("not implemented"); }\n}'],
  ["a.ts", 'class A {\n  pay() { throw new Error("Not implemented: override it in a subclass"); }\n}'],
  ["a.test.ts", THROWS],
  ["a.py", 'def pay():\n    """Pays."""\n    raise NotImplementedError', stub],
  ["a.py", "class A:\n    @abstractmethod\n    def pay(self):\n        raise NotImplementedError"],
  ["a.py", "class A(Protocol):\n    def pay(self):\n        raise NotImplementedError"],
  [
    "a.py",
    "class A:\n    def pay(self):\n        raise NotImplementedError\nclass B(A):\n    def pay(self):\n        charge()",
  ],
  ["a.go", 'package a\nfunc Pay() {\n\tpanic("not implemented")\n}', stub],
  ["A.java", 'class A {\n  void pay() { throw new UnsupportedOperationException("Not implemented yet"); }\n}', stub],
  ["A.java", "class A {\n  void remove() { throw new UnsupportedOperationException(); }\n}"],
  ["a.rs", "fn pay() -> u32 { todo!() }", stub],
  ["a.rs", "trait A { fn pay() { unimplemented!() } }"],
  ["a.rs", "#[cfg(test)]\nmod tests { fn pay() { todo!() } }"],
  ["a.rb", "class A\n  def pay\n    raise NotImplementedError\n  end\nend", stub],
  ["A.cs", "class A {\n  int Pay() => throw new NotImplementedException();\n}", stub],
  ["a.ts", "try {\n  pay();\n} catch {}", { ...swallowed, line: 3 }],
  ["a.ts", "try {\n  pay();\n} catch {\n  // Paid already.\n}", noted],
  ["a.ts", "try {\n  pay();\n} catch (error) {\n  report(error);\n}"],
  ["a.py", "try:\n    pay()\nexcept Exception:\n    pass\n", swallowed],
  ["a.py", "\uFEFFtry:\r\n    pay()\r\nexcept: pass\r\n", swallowed],
  ["a.py", "try:\n    pay()\nexcept Error:\n    pass\n", noted],
  ["a.py", "try:\n    pay()\nexcept KeyError:\n    pass\n", noted],
  ["a.go", "package a\nfunc A() {\n\tif err != nil {\n\t}\n}", swallowed],
  ["A.java", "class A {\n  void a() {\n    try { pay(); } catch (Exception e) {}\n  }\n}", swallowed],
  ["a.rb", "def a\n  pay\nrescue => e\nend", swallowed],
  ["A.cs", "class A {\n  void B() {\n    try { Pay(); }\n    catch\n    {\n    }\n  }\n}", swallowed],
];

const handler = (body) => `def a():\n    try:\n        pay()\n    except KeyError:\n        ${body}\n`;

testValidator(test, validator, [
  ...ADDED.map(([path, text, ...findings]) => ({ name: `${path}: ${text}`, after: { [path]: text }, findings })),
  {
    name: "an emptied function",
    before: { "a.ts": "function pay() {\n  charge();\n}\n" },
    after: { "a.ts": THROWS },
    findings: [{ ...stub, message: /was emptied/ }],
  },
  {
    name: "an old stub",
    before: { "a.ts": THROWS },
    after: { "a.ts": THROWS.replace("pay()", "pay(sum)") },
    findings: [],
  },
  {
    name: "a moved stub",
    before: { "a.ts": `a();\n${THROWS}` },
    after: { "a.ts": "a();\n", "b.ts": THROWS },
    findings: [],
  },
  {
    name: "a stub that moved out of a string",
    before: { "a.ts": `run(\`\n${THROWS}\`);\n` },
    after: { "a.ts": "run(probe);\n", "probe.ts": THROWS },
    findings: [],
  },
  {
    name: "a new stub beside another that left a string",
    before: { "a.ts": `run(\`\n${THROWS}\`);\n` },
    after: { "a.ts": "run(probe);\n", "probe.ts": THROWS.replace("pay", "ship") },
    findings: [stub],
  },
  {
    name: "an emptied handler",
    before: { "a.py": handler("raise") },
    after: { "a.py": handler("pass") },
    findings: [swallowed],
  },
  {
    name: "an old handler in a renamed function",
    before: { "a.py": handler("pass") },
    after: { "a.py": handler("pass").replace("def a", "def b") },
    findings: [],
  },
]);

const unreadable = "fn pay(card: |&mut Card| -> Paid<T>) -> Paid<T> {\n    unimplemented!()\n}\n";
const resigned = "fn pay<F>(card: F) -> Paid {\n    unimplemented!()\n}\n";
testValidator(test, validator, [
  {
    name: "an old stub whose signature did not parse",
    before: { "a.rs": unreadable },
    after: { "a.rs": resigned },
    findings: [],
  },
  {
    name: "a new stub beside it",
    before: { "a.rs": unreadable },
    after: { "a.rs": `${resigned}fn ship() {\n    todo!()\n}\n` },
    findings: [stub],
  },
]);

const python = (kind, body, tail = "") =>
  `def a():\n    try:\n        return pay()\n    except ${kind}:\n        ${body}\n    ${tail}\n`;
const script = (body, tail = "", lead = "") =>
  `async function a() {\n  ${lead}\n  try {\n    await pay();\n  } catch (e) {${body}}\n  ${tail}\n}\n`;
const typed = (clause, body, tail = "") =>
  `class A {\n  int b() {\n    try { return pay(); }\n    catch ${clause} {\n      ${body}\n    }\n    ${tail}\n  }\n}\n`;
const ruby = (body, tail = "") => `def a\n  begin\n    return pay\n  rescue\n    ${body}\n  end\n  ${tail}\nend\n`;
const golang = (body) =>
  `package a\nfunc A() error {\n\tif err != nil {\n\t\t${body}\n\t}\n\terr = b()\n\treturn err\n}\n`;

const REWRITTEN = [
  ["a.py", python("ImportError", "import slow"), python("ImportError", "pass"), noted],
  ["a.py", python("ValueError", "return 0"), python("ValueError", "pass", "return 0"), noted],
  ["a.py", python("Exception", "return None"), python("Exception", "pass"), noted],
  ["a.py", python("Exception", "raise Unpaid()"), python("Exception", "pass", "raise Unpaid()"), noted],
  ["a.py", python("KeyError", "raise"), python("OSError", "pass"), noted],
  ["a.py", "def a():\n    with suppress(Exception):\n        pay()\n", python("Exception", "pass"), noted],
  ["a.py", python("StopIteration", "return done()"), python("StopIteration", "pass")],
  ["a.py", "", python("(asyncio.CancelledError, KeyboardInterrupt)", "pass")],
  ["a.py", python("Exception", "return 0"), python("Exception", "pass", "return 1"), swallowed],
  ["a.py", python("KeyError", "return 0"), python("Exception", "pass", "return 0"), swallowed],
  ["a.py", python("KeyError", "raise"), python("(StopIteration, KeyError)", "pass"), swallowed],
  ["a.py", python("socket.error as e", "raise"), python("socket.error", "pass"), swallowed],
  ["a.ts", script(" return false; "), script("", "return false;"), noted],
  ["a.ts", script(" sum = 0; "), script("", "", "let sum: number = 0;"), noted],
  ["a.ts", "function a() {\n  return pay().catch(() => {});\n}\n", script(""), noted],
  ["a.ts", script(" undo(); "), script(""), swallowed],
  ["a.ts", script(" return false; ", "return true;"), script("", "return true;"), swallowed],
  ["A.java", typed("(Exception e)", "return -1;"), typed("(Exception e)", "", "return -1;"), noted],
  ["A.java", typed("(EOFException e)", "return 0;"), typed("(EOFException e)", "")],
  ["A.cs", typed("", "return 0;"), typed("", "", "return 0;"), noted],
  ["A.cs", "", typed("(OperationCanceledException)", "")],
  ["A.cs", "", typed("(Exception) when (closing)", ""), noted],
  ["a.rb", ruby("return 0"), ruby("", "0"), noted],
  ["a.rb", "def a\n  pay rescue nil\nend\n", ruby(""), noted],
  ["a.go", golang("return err"), golang(""), swallowed],
];
testValidator(
  test,
  validator,
  REWRITTEN.map(([path, before, after, ...findings]) => ({
    name: `${before} to ${after}`,
    before: { [path]: before },
    after: { [path]: after },
    findings,
  })),
);
