import { posix } from "node:path";
import type { PolicyStamp } from "../../model/report.js";
import { policyError } from "../errors.js";
import { type Home, placeIn } from "../home.js";
import type { PolicyRequest } from "../inputs.js";
import type { Layer } from "../layer.js";
import { layerIn } from "../machine.js";
import { refuseMisplacedLocks } from "../misplaced.js";
import { locate, type Reference } from "./location.js";

export interface Org {
  home: Home;
  /** Its `policy.yml` and its `managed.yml`, each of which may be absent. */
  defaults: Layer[];
  locks: Layer[];
  stamp: NonNullable<PolicyStamp["org"]>;
}

const MAX_CHAIN = 8;

/** The org policy that the run names, then the one that it extends, and so on. */
export async function readOrgs(request: PolicyRequest, repository: Layer | undefined): Promise<Org[]> {
  const { inputs, env } = request;
  const named = (text: string | undefined, file: string): Reference | undefined =>
    text?.trim() ? { text: text.trim(), place: { file } } : undefined;
  const given = named(inputs.orgPolicy, "org-policy");
  const trusted =
    (inputs.tightenOnly ? named(inputs.trusted?.orgPolicy, "org-policy") : given) ??
    extendedBy(repository) ??
    (inputs.local ? named(env.STEERGATE_ORG_POLICY, "$STEERGATE_ORG_POLICY") : undefined);
  const orgs = await follow(trusted, request, false);
  if (!inputs.tightenOnly || given?.text === trusted?.text) return orgs;
  return [...orgs, ...(await follow(given, request, true))];
}

async function follow(first: Reference | undefined, request: PolicyRequest, tightenOnly: boolean): Promise<Org[]> {
  const orgs: Org[] = [];
  for (let reference = first; reference !== undefined; ) {
    const home = { ...(await locate(reference, request)), tightenOnly };
    const trail = [...orgs.map((org) => addressOf(org.home)), addressOf(home)];
    const start = [...(first?.from ? [addressOf(first.from)] : []), ...trail];
    if (new Set(start).size < start.length) {
      throw policyError(
        reference.place,
        `\`extends\` goes round in a cycle: ${start.join(" -> ")}.`,
        "Remove one of them.",
      );
    }
    if (trail.length > MAX_CHAIN) {
      throw policyError(reference.place, `\`extends\` is more than ${MAX_CHAIN} policies deep.`, "Join some of them.");
    }
    const org = await readOrg(home, reference);
    orgs.push(org);
    reference = parentOf(org);
  }
  return orgs;
}

async function readOrg(home: Home, { place }: Reference): Promise<Org> {
  const defaults = await layerIn("org", home, "policy");
  const locks = await layerIn("managed", home, "managed");
  if (locks.length === 0) await refuseMisplacedLocks(home);
  const address = addressOf(home);
  if (defaults.length + locks.length === 0) {
    const where = home.inRepository ? " in the trusted commit" : "";
    const message = `The org policy ${address} has neither policy.yml nor managed.yml${where}.`;
    const fix =
      "Name a repository, or a folder, that has one of them at its top. In `extends`, a folder's path starts from the policy file.";
    throw policyError(place, message, fix, "unreadable-policy");
  }
  const stamp = home.commit ? { source: home.name ?? address, commit: home.commit } : { source: address };
  return { home, defaults, locks, stamp };
}

function addressOf(home: Home): string {
  return posix.normalize(placeIn(home, home.folder).file).replace(/(?<=.)\/$/, "");
}

function parentOf({ defaults, locks }: Org): Reference | undefined {
  const [first, second] = [...defaults, ...locks].flatMap((layer) => extendedBy(layer) ?? []);
  if (second === undefined || second.text === first?.text) return first;
  throw policyError(second.place, "policy.yml extends another policy than this file does.", "Keep one `extends`.");
}

function extendedBy(layer: Layer | undefined): Reference | undefined {
  const text = layer?.written.extends?.trim();
  return layer && text ? { text, place: layer.document.placeOf(["extends"]), from: layer.home } : undefined;
}
