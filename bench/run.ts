// Times the built CLI and its peers side by side. Words on the command line choose cases by name; --runs N shortens each.
import { readdirSync, rmSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { distFile } from "../src/installation.js";
import { messageOf } from "../src/model/errors.js";
import type { BenchCase, Contestant, Target } from "./case.js";
import { medians, peakMegabytes, scratch } from "./measure.js";

const DEFAULT_RUNS = 9;

async function verdictOn(
  target: Target,
  times: ReadonlyMap<string, number>,
  contestants: readonly Contestant[],
): Promise<string[]> {
  const { contestant, against, maxRatio, maxMs, maxMegabytes } = target;
  const [own = 0, other] = [times.get(contestant), times.get(against ?? "")];
  if (against !== undefined && other === undefined)
    return [`${contestant} against ${against}: not run, as it is not installed`];
  const judged = (value: number, bound: number | undefined, digits: number, unit: string): string => {
    const verdict = bound === undefined ? "" : ` (at most ${bound}${unit}: ${value <= bound ? "met" : "MISSED"})`;
    return `${value.toFixed(digits)}${unit}${verdict}`;
  };
  const lines: string[] = [];
  if (maxMs !== undefined)
    lines.push(`${contestant}${against ? ` over ${against}` : ""}: ${judged(own - (other ?? 0), maxMs, 0, " ms")}`);
  if (other !== undefined && (maxMs === undefined || maxRatio !== undefined))
    lines.push(`${contestant} / ${against}: ${judged(own / other, maxRatio, 2, "x")}`);
  if (maxMegabytes !== undefined) {
    const peak = await peakMegabytes(contestants.find(({ name }) => name === contestant) as Contestant);
    lines.push(`${contestant}, peak memory: ${judged(peak, maxMegabytes, 0, " MB")}`);
  }
  return lines;
}

async function runCase({ name, prepare, runs = DEFAULT_RUNS, targets }: BenchCase): Promise<void> {
  console.log(`\n${name} (median of ${runs})`);
  const folder = scratch.folder("case");
  const { contestants, close } = await prepare(folder, [process.execPath, distFile("cli.js")]);
  try {
    const times = await medians(contestants, runs);
    const width = Math.max(...contestants.map((contestant) => contestant.name.length));
    for (const [contestant, ms] of times) console.log(`  ${contestant.padEnd(width)} ${ms.toFixed(0).padStart(7)} ms`);
    for (const target of targets)
      for (const line of await verdictOn(target, times, contestants)) console.log(`  → ${line}`);
  } finally {
    await close?.();
    rmSync(folder, { recursive: true, force: true });
  }
}

const { values, positionals: wanted } = parseArgs({ options: { runs: { type: "string" } }, allowPositionals: true });
console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
for (const file of readdirSync("bench/cases").sort()) {
  const { cases }: { cases: BenchCase[] } = await import(`./cases/${file}`);
  for (const benchCase of cases) {
    if (wanted.length > 0 && !wanted.some((word) => `${file} ${benchCase.name}`.includes(word))) continue;
    await runCase({ ...benchCase, runs: values.runs ? Number(values.runs) : benchCase.runs }).catch(
      (thrown: unknown) => {
        console.error(`  failed: ${messageOf(thrown)}`);
        process.exitCode = 1;
      },
    );
  }
}
