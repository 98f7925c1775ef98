import * as z from "zod/mini";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PATTERN = /^\s*(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)?\s*$/;
/** Node's timers fire at once for anything above 2^31 ms. */
const MAX_MS = 24 * 86_400_000;
const error = "Expected a duration between 1ms and 24d, such as 90s or 20m";

export type Duration = string | number;

/** A bare number is seconds. */
export function durationMs(value: Duration): number {
  const [, amount, unit = "s"] = PATTERN.exec(String(value)) ?? [];
  return Math.round(Number(amount) * (UNIT_MS[unit] ?? Number.NaN));
}

/** `500ms`, `90s`, `20m`, `2h`, `1d`, or seconds. Pass it to `described` as `z.optional(duration)`, which is a copy. */
export const duration = z
  .union([z.string().check(z.regex(PATTERN, { error })), z.number()], { error })
  .check(z.refine((value) => durationMs(value) >= 1 && durationMs(value) <= MAX_MS, { error }));
