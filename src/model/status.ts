import { type Finding, type Level, milder, stricter } from "./finding.js";
import type { Status } from "./report.js";

/** The entry's level is the default and the ceiling; a result that passed only warns. */
export function findingLevel(finding: Finding, passed: boolean, entryLevel: Level): Level {
  return passed ? "warn" : milder(finding.level ?? entryLevel, entryLevel);
}

/**
 * The worst finding left after waivers. `reported` counts them before any were waived:
 * a failure that reported none takes the entry's level.
 */
export function statusOf(
  passed: boolean,
  reported: number,
  left: readonly { level: Level }[],
  entryLevel: Level,
): Status {
  if (reported === 0) return passed ? "pass" : entryLevel;
  return left.length === 0 ? "pass" : left.reduce<Level>((worst, { level }) => stricter(worst, level), "warn");
}
