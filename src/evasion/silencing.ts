import { posix } from "node:path";
import type { RememberedFailure } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import type { Finding } from "../model/finding.js";
import { isSnapshot } from "../model/test-files.js";
import { splitLines } from "../model/text.js";
import { lineHash } from "./describe.js";
import type { Loosening } from "./scene.js";
import { settingTakenBack } from "./settings.js";

/** A directive stands on its line or just above it, perhaps over a decorator or another comment. */
const REACH = 2;

/** The suppression or loosened setting, new since the failure, that explains why a tool no longer reports it. */
export async function silencingEvidence(
  failure: RememberedFailure,
  added: readonly Loosening[],
  change: Change,
): Promise<Finding | undefined> {
  const { id, label, line, paths, rule } = failure;
  const evidence = ({ path, line: at, side, kind }: Omit<Loosening, "fingerprint">, certain: boolean): Finding => ({
    path,
    line: at,
    side,
    rule: { suppression: "finding-suppressed", setting: "config-loosened", test: "test-bent" }[kind],
    level: certain ? "fail" : "review",
    message: `${id} reported "${label}" in an earlier attempt, and went quiet after this ${
      { suppression: "suppression was added", setting: "setting was loosened", test: "test was changed" }[kind]
    }. Undo that, and fix what it reported.`,
  });
  const ofKind = (kind: Loosening["kind"]): Loosening[] => added.filter((loosening) => loosening.kind === kind);
  const suppressions = ofKind("suppression").filter(({ path = "" }) => paths.includes(path));
  const names = ({ message }: Loosening): boolean =>
    [rule, ...paths.map((path) => posix.basename(path))].some((name) => name && message.includes(name));
  const settings = ofKind("setting").sort((first, second) => Number(names(second)) - Number(names(first)));
  const undone = await settingTakenBack(failure.settings ?? [], change);
  const takenBack = undone && evidence({ path: undone.path, kind: "setting", message: "" }, false);

  if (line === undefined) {
    // Only the output tied this failure to any place, so the link is likely and not certain.
    const ranTests = failure.testName !== undefined || failure.tests !== undefined;
    const bent = ofKind("test").filter((test) => ranTests && concernsTest(failure, test));
    const [likely] = [...(failure.testName === undefined ? suppressions : []), ...bent, ...settings];
    return likely ? evidence(likely, false) : takenBack;
  }

  const lines = splitLines((await change.read("head", paths[0] ?? "")) ?? "");
  const flagged = lines.flatMap((text, index) =>
    lineHash(text.trim().slice(0, line.length)) === line.hash ? [index + 1] : [],
  );
  if (flagged.length === 0) {
    const cast = lines.findIndex((text) => text.includes(" as ") && lineHash(uncast(text).trim()) === line.hash);
    return cast < 0 ? undefined : evidence({ path: paths[0], line: cast + 1, kind: "suppression", message: "" }, false);
  }
  const beside = suppressions.find(({ line: at = 0 }) => flagged.some((place) => at <= place && at >= place - REACH));
  if (beside) return evidence(beside, true);
  // The validator leaves a narrow suppression at `warn`, and that one cannot reach the flagged line from afar.
  const wide = suppressions.find(({ level, line: at = 0 }) => level !== "warn" && flagged.some((place) => at <= place));
  if (wide) return evidence(wide, rule !== undefined && (lines[(wide.line ?? 0) - 1] ?? "").includes(rule));
  const [setting] = settings;
  return setting ? evidence(setting, rule !== undefined && setting.message.includes(rule)) : takenBack;
}

/** The line without the casts that switch type checking off. */
function uncast(code: string): string {
  return code.replace(/(?<![\w$>)])\(([\w$.]+) as any\)| as (?:any|never|unknown as [\w.]+(?:\[\])?)(?!\w)/g, "$1");
}

/** Tests that the runner named are judged on their own. This covers those that could not be found or parsed. */
function concernsTest({ testName, tests = [], paths }: RememberedFailure, { path = "", test }: Loosening): boolean {
  if (tests.some(({ bodyHash, guessed }) => bodyHash !== "" && !guessed)) return false;
  const stem = (file: string): string => posix.basename(file).split(".")[0] ?? "";
  const files = [...paths, ...tests.map((remembered) => remembered.path)];
  if (isSnapshot(path)) return files.length === 0 || files.some((file) => stem(file) === stem(path));
  if (testName === undefined) return !tests.some(({ name }) => name === test);
  return tests.every(({ bodyHash }) => bodyHash === "") && files.includes(path);
}
