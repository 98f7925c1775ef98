import { type Counts, Lifetime } from "./lifetime.js";

/** Each of these must stay at zero. */
export const FAULTS = [
  "lost steers",
  "second steers for a head, in the group",
  "loops past the cap",
  "wrong passes",
  "second hand-offs, in the group",
  "lifetimes that never came to rest",
];

export async function simulate(lifetimes: number, firstSeed = 1) {
  const counts: Counts = {};
  for (let seed = firstSeed; seed < firstSeed + lifetimes; seed++) await new Lifetime(seed, counts).live();
  return counts;
}

export function tableOf(counts: Counts) {
  const others = Object.keys(counts).filter((name) => !FAULTS.includes(name));
  const [endings, events] = [true, false].map((wanted) =>
    others.filter((name) => name.includes("agents:") === wanted).sort(),
  );
  const row = (name: string, label = name) => `| ${label} | ${(counts[name] ?? 0).toLocaleString("en")} |`;
  const rows = [...FAULTS.map((name) => row(name, `**${name}**`)), ...[...events, ...endings].map((name) => row(name))];
  return ["| What | Count |", "| --- | ---: |", ...rows].join("\n");
}
