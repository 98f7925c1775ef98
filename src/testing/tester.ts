import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import type { Finding } from "../model/finding.js";
import { lazy } from "../model/memoize.js";
import type { ValidatorResult } from "../model/report.js";
import { childEnvironment } from "../process/environment.js";
import { Scratch } from "../process/scratch.js";
import { execIn } from "../run/exec.js";
import { changeBetween, type Files, type Sides } from "../run/table-change.js";
import { runChecked } from "../sdk/checked.js";
import type { Validator, ValidatorContext } from "../sdk/validator.js";

export type { Files };

export interface Scenario extends Sides {
  /** As a policy would give them. */
  options?: Record<string, unknown>;
  /** Replaces parts of the context, such as `scope` or `pullRequest`. */
  context?: Partial<Omit<ValidatorContext, "options" | "change">>;
}

/** Only the fields given are compared. A pattern may stand for the message. */
export type ExpectedFinding = Partial<Omit<Finding, "message">> & { message?: string | RegExp };

export interface Example extends Scenario {
  name: string;
  /** Every finding, in order. */
  findings: ExpectedFinding[];
  /** Default: whether `findings` is empty. */
  passed?: boolean;
}

/** Runs a validator on a change between two tables of files. One that needs a worktree finds `after` on disk. */
export async function runValidator<Options>(
  validator: Validator<Options>,
  scenario: Scenario,
): Promise<ValidatorResult> {
  const scratch = new Scratch();
  const workspaceRoot = lazy(() => writeFiles(scratch.folder("workspace"), scenario.after ?? {}));
  const artifactsDir = lazy(() => scratch.folder("artifacts"));
  const { signal } = new AbortController();
  const redact = (text: string): string => text;
  const ignore = (): void => {};
  const context: ValidatorContext = {
    taskId: "test",
    get workspaceRoot() {
      return workspaceRoot();
    },
    get artifactsDir() {
      return artifactsDir();
    },
    scope: [],
    scopeLimits: [],
    taskConfig: {},
    author: "agent",
    policy: { ownPaths: [".steergate"], namedPaths: [] },
    options: scenario.options ?? {},
    change: changeBetween(scenario),
    env: {},
    signal,
    log: { debug: ignore, info: ignore, warn: ignore },
    redact,
    addSecret: ignore,
    exec: validator.requires?.includes("exec")
      ? execIn({ root: workspaceRoot(), env: childEnvironment(process.env), signal, redact })
      : undefined,
  };
  try {
    // Assigning would fail on the getters.
    Object.defineProperties(context, Object.getOwnPropertyDescriptors(scenario.context ?? {}));
    return await runChecked(validator, context);
  } finally {
    scratch.remove();
  }
}

/** Registers one test for each example, with the `test` function of any runner. */
export function testValidator<Options>(
  test: (name: string, body: () => Promise<void>) => unknown,
  validator: Validator<Options>,
  examples: readonly Example[],
): void {
  for (const example of examples) {
    test(example.name, async () => {
      const { passed, findings = [] } = await runValidator(validator, example);
      const compared = findings.map((finding, index) => asExpected(finding, example.findings[index]));
      assert.deepEqual(compared, example.findings, `Expected ${show(example.findings)}\nbut found ${show(findings)}`);
      assert.equal(passed, example.passed ?? example.findings.length === 0, `The result has passed: ${passed}`);
    });
  }
}

function show(findings: readonly ExpectedFinding[]): string {
  return inspect(findings, { depth: 3, breakLength: 120 });
}

/** The fields of a finding that its expectation speaks of. */
function asExpected(finding: Finding, expected: ExpectedFinding = finding): ExpectedFinding {
  const fields = Object.fromEntries(Object.keys(expected).map((key) => [key, finding[key as keyof Finding]]));
  const matched = expected.message instanceof RegExp && expected.message.test(finding.message);
  return matched ? { ...fields, message: expected.message } : fields;
}

function writeFiles(root: string, files: Files): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}
