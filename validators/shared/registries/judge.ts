import pLimit from "p-limit";
import { count, type Finding, GateError } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import type { AddedPackage } from "./added.js";
import { lookUp } from "./look-up.js";

const MOST_PACKAGES = 500;
const DAY_MS = 86_400_000;

interface Inquiry {
  registryOf(added: AddedPackage): Promise<string>;
  minAgeDays: number;
  signal: AbortSignal;
  quote: Quote;
}

export async function packageFindings(packages: readonly AddedPackage[], inquiry: Inquiry): Promise<Finding[]> {
  if (packages.length > MOST_PACKAGES) {
    const message = `The change adds ${packages.length} packages, and at most ${MOST_PACKAGES} are looked up.`;
    throw new GateError(
      "too-many-packages",
      message,
      "Split the change, or list known packages under the option `ignore`.",
    );
  }
  const limit = pLimit(8);
  try {
    return (await limit.map(packages, (added) => findingsFor(added, inquiry))).flat();
  } finally {
    limit.clearQueue();
  }
}

async function findingsFor(
  added: AddedPackage,
  { registryOf, minAgeDays, signal, quote }: Inquiry,
): Promise<Finding[]> {
  const listing = await lookUp(added, await registryOf(added), signal);
  const [name, place] = [quote(added.name), { path: added.path, line: added.line }];
  if (!listing.exists) {
    return [
      {
        ...place,
        rule: "package-missing",
        message: `The registry has no package ${name}. Find its real name in the library's own documentation, or remove it.`,
      },
    ];
  }
  if (minAgeDays === 0) return [];
  if (listing.created === undefined) {
    return [
      {
        ...place,
        rule: "age-unknown",
        level: "warn",
        message: `${name} exists, but the registry does not say since when. Check that it is the package you mean.`,
      },
    ];
  }
  if (Date.now() - listing.created >= minAgeDays * DAY_MS) return [];
  const day = new Date(listing.created).toISOString().slice(0, 10);
  const message = `${name} was first published on ${day}, less than ${count(minAgeDays, "day")} ago. New packages often squat on guessed names. Use an established one, or ask a maintainer to accept it.`;
  return [{ ...place, rule: "package-new", level: "review", message }];
}
