import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import validator from "../../../validators/boundary/imports.js";

const TREE = {
  "tsconfig.json": '\uFEFF{ "extends": "./base", // shared\n}',
  "base.json": '{ "compilerOptions": { "paths": { "@/*": ["src/*"], } } }',
  "go.mod": "module example.com/shop\n",
  "src/db/package.json": '{ "name": "@shop/db" }',
  ...Object.fromEntries(
    [
      "db/pool.ts",
      "db/pool.py",
      "db/pool.go",
      "db/pool.rs",
      "db/pool.rb",
      "db/Pool.java",
      "api/index.ts",
      "log.ts",
      "ui/theme.ts",
    ].map((path) => [`src/${path}`, ""]),
  ),
  "src/Shop.Data/Pool.cs": "",
};
const DENY = { rules: [{ from: "src/ui", deny: ["src/db/**", "src/Shop.Data"] }] };
const forbidden = { rule: "forbidden-import" };
const banned = { rule: "banned-package" };

const adding = (options, file, text, ...findings) => ({
  name: `${file}: ${text} under ${JSON.stringify(options)}`,
  before: TREE,
  after: { ...TREE, [`src/ui/${file}`]: text },
  options,
  findings,
});
const POOL = 'import { pool } from "../db/pool.js";\n';
const ALLOW = { rules: [{ from: "src/ui/**", allow: "src/api" }] };

testValidator(test, validator, [
  adding(DENY, "a.ts", POOL, { ...forbidden, line: 1, message: /may not import "src\/db\/pool.ts"/ }),
  adding(DENY, "a.py", "from .. import db", forbidden),
  adding(DENY, "a.ts", 'export * from "../db/pool";', forbidden),
  adding(DENY, "a.js", 'const pool = require("../db/pool");', forbidden),
  adding(DENY, "a.ts", 'await import("@/db/pool");', forbidden),
  adding(DENY, "a.ts", 'import "@shop/db";', forbidden),
  adding(DENY, "a.ts", `// ${POOL}log('${POOL.trim()}');`),
  adding(DENY, "a.py", "from ..db import pool", forbidden),
  adding(DENY, "a.py", "from db.pool import connect, close", forbidden),
  adding(DENY, "a.go", 'package ui\nimport (\n\t"fmt"\n\t"example.com/shop/src/db"\n)', { ...forbidden, line: 4 }),
  adding(DENY, "a.rs", "use crate::{db::pool::Pool, ui::theme};", forbidden),
  adding(DENY, "a.rb", 'require_relative "../db/pool"', forbidden),
  adding(DENY, "A.java", "import db.Pool;", forbidden),
  adding(DENY, "A.cs", "using System;\nusing Shop.Data;", forbidden),
  adding(ALLOW, "a.ts", 'import "../api";\nimport "./theme";\nimport "react";'),
  adding(ALLOW, "a.ts", 'import "../log";', forbidden),
  adding(DENY, "a.ts", POOL.replace("import", "import type"), forbidden),
  adding({ rules: [{ ...DENY.rules[0], allowTypes: true }] }, "a.ts", POOL.replace("{ pool", "{ type Pool")),
  adding({ banned: ["lodash"] }, "a.ts", 'import "lodash/fp";\nimport "lodash-es";', { ...banned, line: 1 }),
  adding({ banned: ["child_process"] }, "a.ts", 'import "node:child_process";', banned),
  adding({ banned: ["@aws-sdk/*"] }, "a.ts", 'import "@aws-sdk/client-s3";', banned),
  adding({ banned: [{ package: "requests", message: "Use httpx." }] }, "a.py", "import requests.auth as a", {
    message: /Use httpx/,
  }),
  adding({ banned: [{ package: "pg", except: "src/ui" }] }, "a.ts", 'import "pg";'),
  {
    ...adding(DENY, "old.ts", `${POOL.replace("pool }", "pool, close }")}run();`),
    before: { ...TREE, "src/ui/old.ts": POOL },
  },
  { ...adding(DENY, "moved.ts", POOL, forbidden), before: { ...TREE, "src/api/moved.ts": POOL } },
]);

test("refuses to run with nothing to check", async () => {
  await expect(runValidator(validator, {})).rejects.toThrow(/rules or banned/);
});
