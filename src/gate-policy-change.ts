import { policyAt, type TrustedPolicy, touchesOnly } from "./gate-policy.js";
import { faultsOf, type PolicyFault } from "./gate-policy-faults.js";
import { pluginChanges } from "./gate-policy-plugins.js";
import { mendedErrors, type Proposal, runsAlike } from "./gate-policy-repair.js";
import type { GateRequest } from "./gate-request.js";
import { type Problem, problemOf } from "./model/errors.js";
import type { Finding } from "./model/finding.js";
import { type Report, type Result, verdictOf } from "./model/report.js";
import type { Task } from "./model/task.js";
import type { PluginHost, PluginValidator } from "./plugins/host.js";
import { defaultEntry } from "./policy/entry.js";
import { RepositoryPolicyError } from "./policy/errors.js";
import type { Policy } from "./policy/types.js";
import { withWaivers } from "./run/accept.js";
import { grade } from "./run/grade.js";
import { type Builtins, Registry } from "./run/registry.js";
import type { RunServices } from "./run/services.js";
import { errored, skipped } from "./run/step.js";

const ID = "contract:policy";

export interface PolicyChange extends TrustedPolicy {
  request: GateRequest;
  services: RunServices;
  builtins: Builtins;
}

/** Validates the policy that the change would bring, without applying it, and lets a pure repair through to a person. */
export async function withPolicyChange(report: Report, task: Task, gate: PolicyChange): Promise<Report> {
  const { services, repairs, policy } = gate;
  const started = performance.now();
  const { faults, ...proposal } = await examineNewPolicy(gate).catch((thrown) => ({ faults: problemOf(thrown) }));
  const isRepair =
    Array.isArray(faults) &&
    faults.every(({ level }) => level === "review") &&
    touchesOnly(services.change, [...policy.facts.ownPaths, ...(repairs ? [repairs.path] : [])]);
  const mended = isRepair ? [...(repairs ? [repairs] : []), ...mendedErrors(report, proposal, services)] : [];

  const result = Array.isArray(faults) ? await resultOf(faults, mended, services, task) : errored({ id: ID }, faults);
  const isMended = (problem?: Problem): boolean => problem !== undefined && mended.includes(problem);
  const results = [
    ...report.results.map((other) =>
      isMended(other.problem) ? skipped(other, `It cannot run until this change is merged. ${other.summary}`) : other,
    ),
    { ...result, durationMs: Math.round(performance.now() - started) },
  ];
  const stillBroken = repairs && !isRepair ? [problemOf(repairs)] : [];
  const errors = [
    ...stillBroken,
    ...report.errors.filter((problem) => !isMended(problem)),
    ...(result.problem ? [result.problem] : []),
  ];
  return { ...report, results, errors, verdict: verdictOf(results, errors) };
}

async function resultOf(
  faults: Finding[],
  mended: Problem[],
  { change, repository }: RunServices,
  task: Task,
): Promise<Result> {
  const repairs = change.files.slice(0, mended.length > 0 ? undefined : 0).map(
    ({ path }): Finding => ({
      path,
      level: "review",
      rule: "policy-repair",
      message:
        "This repairs a policy that cannot be applied, so the usual checks did not all run. A maintainer must accept it.",
    }),
  );
  const findings = [...faults, ...repairs];
  const graded = await grade(
    { id: ID, level: "fail" },
    { passed: findings.length === 0, summary: summaryOf(faults, mended), findings },
    change,
    repository.layout.root,
  );
  return withWaivers({ ...graded, durationMs: 0 }, defaultEntry(ID), task);
}

function summaryOf(faults: readonly Finding[], [mended]: readonly Problem[]): string {
  if (faults.some(({ level }) => !level)) return "The policy that this change brings is not valid.";
  if (faults.some(({ level }) => level === "review"))
    return "The policy that this change brings could not all be checked.";
  if (faults.length > 0) return "The policy has faults that it had before this change.";
  if (mended) return `The trusted policy is broken, and this change only repairs it. ${mended.message}`;
  return "The new policy is valid. It applies once it is merged.";
}

async function examineNewPolicy(gate: PolicyChange): Promise<Proposal & { faults: Finding[] }> {
  const { request, services, builtins, policy } = gate;
  const inputs = { ...request.policy, knownOrgs: request.policy.local ? undefined : policy.orgNames };
  let proposed: Policy;
  try {
    proposed = await policyAt(services.change.head, { ...request, policy: inputs }, services.scratch);
  } catch (thrown) {
    if (!(thrown instanceof RepositoryPolicyError)) throw thrown;
    const fault = faultAt(`${thrown.path}:${thrown.line ?? ""}`, thrown);
    return { faults: [thrown.code === "unread-policy" ? { ...fault, level: "review" } : fault] };
  }
  const changes = await pluginChanges(policy, proposed, services);
  const { altered = [], faults: unloadable = [], bringsCode } = changes ?? {};
  const found =
    bringsCode || unloadable.length > 0
      ? unloadable
      : await faultsOf(proposed, new Registry(proposed, without(services.plugins, altered), builtins));
  const own = found.filter(({ shared }) => !shared);
  const before = own.length > 0 ? await faultsOf(policy, new Registry(policy, services.plugins, builtins)) : [];
  const isOld = ({ id, code }: PolicyFault): boolean =>
    id !== undefined && before.some((old) => old.id === id && old.code === code) && runsAlike(policy, proposed, id);
  const faults = own.map(
    (fault): Finding => ({ ...faultAt(fault.place, fault), ...(isOld(fault) && { level: "warn" }) }),
  );
  return { faults, proposed, altered };
}

/** Less the validators of the plugins that have these labels. */
function without(plugins: PluginHost, labels: readonly string[]): PluginHost {
  const stays = ({ plugin }: PluginValidator): boolean => !labels.includes(plugins.labels.get(plugin) ?? "");
  const kept = [...plugins.validators].map(([id, definitions]) => [id, definitions.filter(stays)] as const);
  return { ...plugins, validators: new Map(kept.filter(([, definitions]) => definitions.length > 0)) };
}

function faultAt(place: string, { code, message, fix }: Problem): Finding {
  const [, path, line] = /^(.+):(\d*)$/.exec(place) ?? [undefined, place || undefined];
  const bare = path === undefined ? message : message.replace(`${line ? place : path}: `, "");
  return { path, line: line ? Number(line) : undefined, rule: code, message: `${bare} ${fix}` };
}
