import { GateError, messageOf } from "../model/errors.js";
import { lazy } from "../model/memoize.js";
import { partOf } from "./document.js";
import { type Place, placeText } from "./errors.js";
import type { PolicyInputs, PolicyRequest } from "./inputs.js";
import { type Layer, layerOf, noticeAt } from "./layer.js";
import { matchesName } from "./names.js";
import { originOf } from "./org/origin.js";
import { normalId, type RepositoryMatch } from "./schema.js";
import { merged, put, type Tree } from "./tree.js";

type Details = Awaited<ReturnType<NonNullable<NonNullable<PolicyInputs["repository"]>["details"]>>>;
/** `undefined` when this run cannot know. */
type Matcher = (match: RepositoryMatch, place: Place) => Promise<boolean | undefined>;

/** Each layer as it stands for this repository, today: with the rules that match it, and its exceptions. */
export async function rollOut(layers: readonly Layer[], request: PolicyRequest): Promise<Layer[]> {
  const matches = matcherFor(request);
  return Promise.all(layers.map(async (layer) => withExceptions(await withRules(layer, matches), matches)));
}

/** The layer with one of its rollout rules laid over it. */
export function withRule(layer: Layer, index: number): Layer {
  const { match: _match, ...settings } = layer.written.rollout?.[index] ?? {};
  const rule = layerOf(layer.name, layer.home, partOf(layer.document, ["rollout", index], settings), settings);
  const isReplaced = (key: string): boolean => rule.restrictions.some((restriction) => restriction.key === key);
  return {
    ...layer,
    written: { ...layer.written, preset: settings.preset ?? layer.written.preset },
    tree: merged(layer.tree, rule.tree),
    plugins: [...layer.plugins, ...rule.plugins],
    restrictions: [...layer.restrictions.filter(({ key }) => !isReplaced(key)), ...rule.restrictions],
    notices: [...layer.notices, ...rule.notices],
  };
}

export function hasExpired(lastDay: string): boolean {
  return lastDay < new Date().toISOString().slice(0, 10);
}

async function withRules(given: Layer, matches: Matcher): Promise<Layer> {
  let layer = given;
  for (const [index, { match = {} }] of (given.written.rollout ?? []).entries()) {
    const place = given.document.placeOf(["rollout", index]);
    const applies = await matches(match, place);
    if (applies) layer = withRule(layer, index);
    if (applies === undefined) {
      const message = "This rule is not applied: a local run cannot tell whether it matches the repository. CI can.";
      layer = { ...layer, notices: [...layer.notices, noticeAt(place, "rollout-unknown", message)] };
    }
  }
  return layer;
}

async function withExceptions(layer: Layer, matches: Matcher): Promise<Layer> {
  const relief: Tree = new Map();
  const notices = [...layer.notices];
  for (const [index, { repositories, validators, reason, expires }] of (layer.written.exceptions ?? []).entries()) {
    const place = layer.document.placeOf(["exceptions", index]);
    if (!(await matches({ repositories }, place))) continue;
    const ids = validators.map(normalId);
    if (hasExpired(expires)) {
      notices.push(noticeAt(place, "exception-expired", `The exception for ${ids.join(", ")} ended on ${expires}.`));
      continue;
    }
    notices.push(noticeAt(place, "exception", `Only reporting ${ids.join(", ")} until ${expires}: ${reason}`));
    for (const id of ids) put(relief, ["validators", id, "stage"], { value: "report-only", layer: layer.name, place });
  }
  return { ...layer, relief, notices };
}

function matcherFor(request: PolicyRequest): Matcher {
  const { repository, local } = request.inputs;
  const fullName = lazy(async () => repository?.fullName ?? (await originOf(request)).fullName);
  const details = lazy(async () => repository?.details?.());
  const unknown = (place: Place, what: string): GateError =>
    new GateError(
      "unreadable-policy",
      `${placeText(place)}: This rule needs the repository's ${what}.`,
      "Re-run the job, with a `token` that can read the repository's metadata.",
    );

  return async ({ repositories, topics, properties }, place) => {
    if (repositories) {
      const name = await fullName();
      if (name === undefined && local) return undefined;
      if (name === undefined) throw unknown(place, "name, which is not known");
      if (!matchesName(repositories, name, name.split("/").at(-1) ?? "")) return false;
    }
    if (!topics && !properties) return true;
    const known = await details().catch((thrown: unknown) => {
      throw unknown(place, `topics and custom properties (${messageOf(thrown)})`);
    });
    if (known === undefined && local) return undefined;
    if (known === undefined) throw unknown(place, "topics and custom properties, which are not known");
    return (!topics || matchesName(topics, ...known.topics)) && hasProperties(properties ?? {}, known);
  };
}

function hasProperties(wanted: Record<string, string[] | boolean>, { properties }: Details): boolean {
  const values = new Map(Object.entries(properties).map(([name, value]) => [name.toLowerCase(), value ?? []]));
  return Object.entries(wanted).every(([name, patterns]) =>
    matchesName([patterns].flat().map(String), ...[values.get(name.toLowerCase()) ?? []].flat()),
  );
}
