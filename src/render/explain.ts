import type { Level } from "../model/finding.js";
import { categoryOf } from "../model/ids.js";
import { clip } from "../model/text.js";
import type { Validator } from "../sdk/validator.js";
import { oneLine, plain } from "./safe-text.js";
import { settingRows } from "./settings.js";

/** What these renderers need of a catalog item. */
export interface Explained {
  id: string;
  origin: string;
  definedIn?: string;
  validator?: Pick<Validator, "description" | "category" | "requires" | "options">;
  optionsSchema?(): Promise<object | undefined>;
  problem?: { message: string; fix: string };
  entry: {
    enabled: boolean;
    level: { agent: Level; human: Level };
    when: string;
    paths?: string[];
    needs: string[];
    timeoutMs?: number;
    options: Record<string, unknown>;
    use?: string;
    skill?: string;
    waivable: boolean;
    managed: boolean;
    reportOnly: boolean;
    place?: string;
  };
}

const WIDEST_COLUMN = 60;

/** Rows of cells, lined up. A cell that is too wide pushes only its own row out. */
export function columns(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => plain(cell).replaceAll("\n", " ")));
  const widthOf = (index: number): number =>
    cells.reduce(
      (width, { [index]: cell = "" }) => (cell.length > WIDEST_COLUMN ? width : Math.max(width, cell.length)),
      0,
    );
  const widths = (cells[0] ?? []).map((_, index) => widthOf(index));
  return cells
    .map(
      (row) =>
        `${row
          .map((cell, index) => cell.padEnd(widths[index] ?? 0))
          .join("  ")
          .trimEnd()}\n`,
    )
    .join("");
}

export function renderList(items: readonly Explained[]): string {
  const rows = items.map(({ id, origin, entry, validator, problem }) => [
    id,
    stateOf(entry),
    entry.level.agent,
    entry.level.human,
    origin,
    `${entry.managed ? "[LOCKED] " : ""}${clip(oneLine(problem?.message ?? validator?.description ?? ""), 160)}`,
  ]);
  return columns([["ID", "RUNS", "AGENT", "HUMAN", "KIND", "WHAT IT CHECKS"], ...rows]);
}

/** The JSON Schema of its options, when it declares any. */
export async function optionsSchemaOf({ validator, optionsSchema }: Explained): Promise<object | undefined> {
  if (optionsSchema) return optionsSchema();
  return validator?.options && (await import("../sdk/json-schema.js")).jsonSchemaOf(validator.options);
}

export async function renderExplanation(item: Explained): Promise<string> {
  const { id, origin, definedIn, entry, validator, problem } = item;
  const facts: [string, string | undefined | false][] = [
    [
      "Kind",
      [origin, definedIn && `(${definedIn})`, entry.use && `as an instance of ${entry.use}`].filter(Boolean).join(" "),
    ],
    ["Category", validator?.category ?? categoryOf(id)],
    [
      "Runs",
      entry.enabled && entry.when !== "requested"
        ? stateOf(entry)
        : `when asked for, by the label validator:${id} or --validator`,
    ],
    ["Level", `${entry.level.agent} for agents, ${entry.level.human} for people`],
    ["Paths", entry.paths?.join(", ")],
    ["Needs", entry.needs.join(", ")],
    ["Requires", validator?.requires?.join(", ")],
    ["Time-out", entry.timeoutMs !== undefined && `${entry.timeoutMs / 1000} s`],
    ["Skill", entry.skill],
    ["Waivable", entry.waivable ? "yes" : "no"],
    ["Set in", [entry.place, entry.managed && "[LOCKED]"].filter(Boolean).join(" ")],
  ];
  const about = problem ? `${problem.message} ${problem.fix}` : validator?.description;
  const options = await optionsText(item);
  const table = columns(facts.flatMap(([name, value]) => (value ? [[`${name}:`, value]] : [])));
  return `${plain([id, about].filter(Boolean).join("\n"))}\n\n${table}\n${plain(options)}\n`;
}

async function optionsText(item: Explained): Promise<string> {
  const given = new Map(Object.entries(item.entry.options).map(([key, value]) => [key, JSON.stringify(value)]));
  const rows = settingRows((await optionsSchemaOf(item)) ?? {});
  const declared = rows.flatMap(({ key, type, required, default: fallback, description }) => {
    const notes = [type, required && "required", fallback && `default ${clip(fallback, 200)}`]
      .filter(Boolean)
      .join("; ");
    return [
      `  ${key} (${notes})${given.has(key) ? ` = ${given.get(key)}` : ""}`,
      ...(description ? [`      ${description}`] : []),
    ];
  });
  const undeclared = [...given].filter(([key]) => !rows.some((row) => row.key === key));
  const lines = [...declared, ...undeclared.map(([key, value]) => `  ${key} = ${value}`)];
  return lines.length > 0 ? ["Options:", ...lines].join("\n") : "It has no options.";
}

function stateOf({ enabled, when, reportOnly }: Explained["entry"]): string {
  if (!enabled) return "off";
  return reportOnly ? `${when} (report-only)` : when;
}
