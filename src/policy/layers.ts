import { resolve } from "node:path";
import type { Notice } from "../model/report.js";
import { parseDocument } from "./document.js";
import { environmentLayers } from "./environment.js";
import { type Home, OWN_FOLDER } from "./home.js";
import type { PolicyRequest } from "./inputs.js";
import { type Layer, readLayer } from "./layer.js";
import { diskHome, layerIn, machineFolder, managedFileLayer, userFolder, userLayers } from "./machine.js";
import { DEFAULT_FRONTMATTER, markdownLayers } from "./markdown-layers.js";
import { mergeLayers } from "./merge.js";
import { misplacedPolicies } from "./misplaced.js";
import type { Org } from "./org/chain.js";
import { settingAt } from "./tree.js";

export interface Layers {
  /** From the lowest. */
  layers: Layer[];
  /** The homes whose `plugins`, `validators` and `skills` folders count, from the highest authority. */
  homes: Home[];
  repository: Home;
  org?: Org;
  /** The Markdown files and globs that were looked for. */
  frontmatter: string[];
  notices: Notice[];
  diskInputs: string[];
}

/** Settles which of the layers' rollout rules apply. */
export type RollOut = (layers: Layer[], request: PolicyRequest) => Promise<Layer[]>;

const forThisRepository: RollOut = async (layers, request) => {
  if (!layers.some(({ written }) => written.rollout || written.exceptions)) return layers;
  return (await import("./rollout.js")).rollOut(layers, request);
};

/** Reads every source of policy. */
export async function readLayers(request: PolicyRequest, rollOut = forThisRepository): Promise<Layers> {
  const { inputs, env, scratch } = request;
  const repository: Home = { source: request.repository, folder: OWN_FOLDER, inRepository: true };
  const user = inputs.local ? [diskHome(userFolder(env), scratch)] : [];
  const machine = diskHome(request.machineFolder ?? machineFolder(env), scratch);
  // Inputs belong to no file, so what they name starts from the repository's root.
  const workflow: Home = { source: request.repository, folder: "" };
  const given: Home = { ...workflow, tightenOnly: inputs.tightenOnly };
  const trustedInline = inputs.tightenOnly ? inputs.trusted?.inline : undefined;

  const own = await layerIn("repository", repository, "policy");
  const namesOrg = inputs.orgPolicy || inputs.trusted?.orgPolicy || env.STEERGATE_ORG_POLICY || own[0]?.written.extends;
  const orgs = namesOrg ? await (await import("./org/chain.js")).readOrgs(request, own[0]) : [];
  const flagged = inputs.managedFile ? [await managedFileLayer(inputs.managedFile, scratch)] : [];
  // A repository could otherwise undo --managed-file by extending a policy of its own choosing.
  const chosen = own[0]?.written.extends && !inputs.orgPolicy?.trim() && !inputs.trusted?.orgPolicy?.trim() ? orgs : [];
  const [belowFlag, aboveFlag] = [chosen, orgs.filter((org) => !chosen.includes(org))];
  const ranked = [...belowFlag, ...flagged, ...aboveFlag].map(({ home }) => home);
  const authorities = ranked.filter(({ tightenOnly }) => !tightenOnly);
  for (const [index, home] of [...authorities, machine].entries()) home.authority = index + 1;

  const lower = [
    ...orgs.toReversed().flatMap(({ defaults }) => defaults),
    ...(user[0] ? await userLayers(user[0]) : []),
    ...(await environmentLayers(env, given)),
    ...own,
  ];
  const upper = [
    ...(await inlineLayer(trustedInline, workflow)),
    ...(inputs.inline?.trim() === trustedInline?.trim() ? [] : await inlineLayer(inputs.inline, given)),
    ...belowFlag.flatMap(({ locks }) => locks),
    ...flagged,
    ...aboveFlag.flatMap(({ locks }) => locks),
    ...(await layerIn("machine", machine, "managed-config")),
  ];
  const rolledOut = await rollOut([...lower, ...upper], request);
  const [below, above] = [rolledOut.slice(0, lower.length), rolledOut.slice(lower.length)];

  const frontmatter = frontmatterOf(rolledOut);
  const [markdown, misplaced] = await Promise.all([
    markdownLayers("frontmatter", repository, frontmatter),
    own.length === 0 ? misplacedPolicies(repository) : [],
  ]);

  const trustedOrgs = orgs.filter(({ home }) => !home.tightenOnly);
  const orgHomes = trustedOrgs.map(({ home }) => home).reverse();
  const isMachineManaged = above.some(({ name }) => name === "machine");
  return {
    layers: [...below, ...markdown.layers, ...above],
    homes: [...(isMachineManaged ? [machine] : []), ...orgHomes, repository, ...user],
    repository,
    org: trustedOrgs[0],
    frontmatter,
    notices: [...markdown.notices, ...misplaced],
    diskInputs: [
      ...[machine, ...orgHomes, ...user].flatMap(({ disk }) => disk ?? []),
      ...(inputs.managedFile ? [resolve(inputs.managedFile)] : []),
    ],
  };
}

async function inlineLayer(text: string | undefined, home: Home): Promise<Layer[]> {
  if (!text?.trim()) return [];
  return [await readLayer("inline", home, await parseDocument(text, { file: "policy-inline" }))];
}

function frontmatterOf(layers: readonly Layer[]): string[] {
  if (!layers.some(({ tree }) => tree.has("frontmatter"))) return DEFAULT_FRONTMATTER;
  return (settingAt(mergeLayers(layers).tree, ["frontmatter"])?.value as string[] | undefined) ?? DEFAULT_FRONTMATTER;
}
