import { locationOf } from "../model/finding.js";
import type { Replay, ReplayedCommit, ReplayedRepository } from "../model/replay.js";
import { blocks } from "../model/report.js";
import { clip } from "../model/text.js";
import { worstFirst } from "./outline.js";
import { oneLine, plain } from "./safe-text.js";
import { type Paint, painter, problemText } from "./text.js";

const FINDINGS_SHOWN = 3;

/** Each commit that would have been blocked and why, then a table by validator and one by repository. */
export function renderReplay({ repositories, author }: Replay, { color = false }: { color?: boolean } = {}): string {
  const paint = painter(color);
  const blocked = repositories.flatMap(({ directory, commits, errors }) => [
    ...errors.map(({ message, fix }) => problemText(message, fix, paint)),
    ...commits
      .filter(({ verdict }) => verdict !== "pass")
      .map((commit) => commitText(commit, repositories.length > 1 ? `${directory} ` : "", paint)),
  ]);
  const total = sum(repositories, ({ commits }) => commits.length);
  const ids = [...new Set(repositories.flatMap(({ validators }) => Object.keys(validators)))].sort();
  const byValidator = ids.map((id) => {
    const amount = (key: "blocked" | "warned"): number =>
      sum(repositories, ({ validators }) => validators[id]?.[key] ?? 0);
    return [id, share(amount("blocked"), total), share(amount("warned"), total)];
  });
  const row = (name: string, chosen: readonly ReplayedRepository[]): string[] => {
    const commits = sum(chosen, (repository) => repository.commits.length);
    const amounts = (["pass", "review", "fail", "error"] as const).map((verdict) =>
      sum(chosen, ({ verdicts }) => verdicts[verdict]),
    );
    return [plain(oneLine(name)), String(commits), ...amounts.map(String), share(commits - (amounts[0] ?? 0), commits)];
  };
  const byRepository = repositories.map((repository) => row(repository.directory, [repository]));
  const tables = [
    byValidator.length > 0 ? columns([["Validator", "Blocked", "Warned"], ...byValidator], paint) : "",
    columns(
      [
        ["Repository", "Commits", "Pass", "Review", "Fail", "Error", "Blocked"],
        ...byRepository,
        ...(repositories.length > 1 ? [row("All", repositories)] : []),
      ],
      paint,
    ),
    paint(
      "dim",
      `Each commit was judged as ${author === "agent" ? "an agent's" : "a person's"} change. Validators that run code or read GitHub were left out.`,
    ),
  ];
  return `${[...blocked, ...tables].filter(Boolean).join("\n\n")}\n`;
}

function commitText(
  { commit, subject, verdict, results, errors }: ReplayedCommit,
  prefix: string,
  paint: Paint,
): string {
  const reasons = results
    .filter(({ status }) => blocks(status) && status !== "error")
    .flatMap(({ id, summary, findings }) => {
      const shown = worstFirst(findings)
        .slice(0, FINDINGS_SHOWN)
        .map((finding) => `  ${locationOf(finding)} ${finding.message}`);
      const more = findings.length > FINDINGS_SHOWN ? [`  and ${findings.length - FINDINGS_SHOWN} more`] : [];
      return [`${id}: ${summary}`, ...shown, ...more];
    });
  const lines = [...reasons, ...errors.map(({ message }) => message)].map(
    (line) => `  ${plain(clip(line, 240).replaceAll("\n", " "))}`,
  );
  const heading = `${plain(prefix)}${paint("cyan", commit.slice(0, 10))} ${paint(verdict === "review" ? "magenta" : "red", verdict)} ${plain(clip(subject, 100))}`;
  return [heading, ...lines].join("\n");
}

function sum(
  repositories: readonly ReplayedRepository[],
  amountOf: (repository: ReplayedRepository) => number,
): number {
  return repositories.reduce((total, repository) => total + amountOf(repository), 0);
}

function share(amount: number, total: number): string {
  return amount === 0 ? "0" : `${amount} (${((100 * amount) / total).toFixed(1)}%)`;
}

function columns(rows: readonly string[][], paint: Paint): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const lines = rows.map((row) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widthOf(0)) : cell.padStart(widthOf(column)))).join("  "),
  );
  return lines.map((line, index) => (index === 0 ? paint("bold", line) : line)).join("\n");
}
