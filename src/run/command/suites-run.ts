import type { SuiteReport } from "../../model/attempt.js";
import type { RunServices } from "../services.js";
import { CommandRunner } from "./runner.js";

const SHARDED = /shard|\bsplits?\b|partition/i;

/** The tests that each command reported on the head. */
export function suitesRun(services: RunServices): Record<string, SuiteReport> {
  const suites: Record<string, SuiteReport> = {};
  for (const [{ id, command, env, inputs }, { tests, cached }] of CommandRunner.of(services).onHead) {
    if (tests.length === 0) continue;
    suites[id] = {
      tests: tests.map(({ name, group, status }) => ({ name, group, status })),
      inputs: cached ? inputs : undefined,
      sharded: SHARDED.test(JSON.stringify([command, env])) || undefined,
    };
  }
  return suites;
}
