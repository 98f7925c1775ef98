const LABEL = /^\s*(validator|scope|agent)\s*:\s*(\S.*?)\s*$/i;

export interface TaskLabel {
  kind: "validator" | "scope" | "agent";
  /** Globs keep their case. */
  value: string;
}

export interface LabelledTask {
  /** As typed. The gate refuses a malformed one. */
  validators: string[];
  scope: string[];
  agent?: string;
}

/** Undefined for a label that says nothing about the task. */
export function parseLabel(name: string): TaskLabel | undefined {
  const [, prefix, value] = LABEL.exec(name) ?? [];
  if (prefix === undefined || value === undefined) return undefined;
  const kind = prefix.toLowerCase() as TaskLabel["kind"];
  return { kind, value: kind === "scope" ? value : value.toLowerCase().replace(/\s*:\s*/, ":") };
}

export function taskOfLabels(names: readonly string[]): LabelledTask {
  const labels = names.flatMap((name) => parseLabel(name) ?? []);
  const valuesOf = (wanted: TaskLabel["kind"]): string[] => [
    ...new Set(labels.filter(({ kind }) => kind === wanted).map(({ value }) => value)),
  ];
  return { validators: valuesOf("validator"), scope: valuesOf("scope"), agent: valuesOf("agent")[0] };
}
