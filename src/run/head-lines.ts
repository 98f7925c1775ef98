import { readDiff } from "../git/diff.js";
import type { Repository } from "../git/repository.js";
import type { ReportedFinding } from "../model/finding.js";
import { type Hunk, lineInHead, parseHunks } from "../model/hunks.js";
import { lazy, memoize } from "../model/memoize.js";

/** Validators see GitHub's test merge, but annotations and agents need the lines of the pull request's own head. */
export function headLineMapper(
  repository: Repository,
  merge: string,
  pullHead: string,
): (findings: readonly ReportedFinding[]) => Promise<ReportedFinding[]> {
  const diff = lazy(() => readDiff(repository, merge, pullHead));
  const shiftOf = memoize(async (path: string): Promise<{ path: string; hunks: Hunk[] } | undefined> => {
    const [merged, own] = await Promise.all([merge, pullHead].map((commit) => repository.read(`${commit}:${path}`)));
    if (merged === undefined || merged.id === own?.id) return undefined;
    const file = (await diff()).files.find((candidate) => (candidate.oldPath ?? candidate.path) === path);
    return file && file.status !== "deleted" ? { path: file.path, hunks: parseHunks(file.patch).hunks } : undefined;
  });
  const mapped = async (finding: ReportedFinding): Promise<ReportedFinding> => {
    const { path, line, endLine, side, suggestion } = finding;
    const shift = path === undefined || side === "base" ? undefined : await shiftOf(path);
    if (shift === undefined) return finding;
    if (line === undefined) return { ...finding, path: shift.path };
    const last = endLine ?? line;
    // A suggestion made for lines that the head has otherwise would undo the difference.
    const differs = shift.hunks.some(({ baseStart, baseCount }) =>
      baseCount === 0 ? baseStart >= line && baseStart < last : baseStart <= last && baseStart + baseCount > line,
    );
    return {
      ...finding,
      path: shift.path,
      line: lineInHead(shift.hunks, line),
      endLine: endLine === undefined ? undefined : lineInHead(shift.hunks, endLine),
      suggestion: differs ? undefined : suggestion,
    };
  };
  return (findings) => Promise.all(findings.map(mapped));
}
