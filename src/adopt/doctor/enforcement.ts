import { textsOf } from "../../../validators/shared/documents/values.js";
import { codeOwnersErrors, type RequiredCheck } from "../../github/settings.js";
import { alwaysGuarded, askForOwners, type CodeOwners, readCodeOwners } from "../codeowners.js";
import { POLICY_PATHS } from "../rules.js";
import { checkName, decides, type GateJob, parseWorkflow } from "../workflows.js";
import { asking, binding, type Diagnosis, ok, type Patient, problem, unknown, warning } from "./diagnosis.js";

/** A matrix adds its values to a job's name, and an expression in it may be any text. */
function reportsAs(jobName: string, { name }: RequiredCheck, matrix: boolean): boolean {
  const parts = jobName.split(/\$\{\{.*?\}\}/).map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}${matrix ? "( \\(.*\\))?" : ""}$`).test(name);
}

export async function requiredCheck(patient: Patient, gates: readonly GateJob[]): Promise<Diagnosis[]> {
  const id = "required-check";
  const [{ checks }, { default_branch: branch }] = await Promise.all([patient.protection(), patient.facts()]);
  const isRequired = (name: string, job: GateJob["job"]): RequiredCheck[] =>
    checks.filter((check) => reportsAs(name, check, job.strategy !== undefined));
  const fix = `Require the check "${gates[0]?.name}" from GitHub Actions for ${branch}: Settings > Rules > Rulesets > Require status checks to pass.`;
  const required = gates.flatMap(({ name, job }) => isRequired(name, job));
  const [first] = required;
  if (first === undefined) {
    // A ruleset workflow that could not be read may be the gate.
    await patient.rulesetJobs();
    const [after] = gates.flatMap(({ key, workflow }) =>
      Object.entries(workflow.jobs)
        .filter(([, job]) => textsOf(job.needs).includes(key))
        .flatMap(([other, job]) => isRequired(checkName(other, job), job)),
    );
    return after
      ? [
          unknown(
            id,
            `The required check "${after.name}" needs the gate's job. Whether it fails with it cannot be told.`,
            fix,
          ),
        ]
      : [
          problem(
            id,
            `No active rule requires the gate's check on ${branch}, so a pull request can merge while it fails.`,
            fix,
          ),
        ];
  }
  const twins = [...patient.setUp.workflows].flatMap(([path, text]) =>
    Object.entries(parseWorkflow(text).jobs)
      .filter(
        ([key, job]) =>
          checkName(key, job) === first.name &&
          !patient.jobs.some((gate) => decides(gate) && gate.path === path && gate.key === key),
      )
      .map(([key]) =>
        warning(id, `The job \`${key}\` in ${path} also reports as "${first.name}".`, "Rename that job."),
      ),
  );
  const anySource = warning(
    id,
    `Anyone with write access can post a passing status named "${first.name}".`,
    "In the rule, set the check's source to GitHub Actions.",
  );
  return [
    ok(id, `The check "${first.name}" is required on ${branch}.`),
    ...twins,
    ...(required.some(({ fromOneApp }) => fromOneApp) ? [] : [anySource]),
  ];
}

async function guardedPaths({ setUp: { source, workflows }, jobs }: Patient, owners: CodeOwners): Promise<string[]> {
  const policies = await Promise.all(POLICY_PATHS.map(async (path) => ((await source.read(path)) ? path : [])));
  const own = jobs.flatMap(({ path, definedIn }) => [path, definedIn]).filter((path) => workflows.has(path));
  return [...new Set([...own, ...policies.flat(), ...alwaysGuarded(owners)])];
}

export async function codeOwners(patient: Patient): Promise<Diagnosis[]> {
  const id = "codeowners";
  const owners = await readCodeOwners(patient.setUp.source);
  const risk = "a pull request can switch the gate off";
  const fix = askForOwners(owners?.path);
  if (owners === undefined) return [problem(id, `There is no CODEOWNERS file, so ${risk}.`, fix)];
  const paths = await guardedPaths(patient, owners);
  const open = paths.filter((path) => owners.lineFor(path) === undefined);
  if (open.length > 0) return [problem(id, `${owners.path} gives no owner to ${open.join(", ")}, so ${risk}.`, fix)];

  const valid = await asking(id, `${owners.path} covers the gate's files. Does GitHub accept its owners?`, async () => {
    const lines = paths.map(owners.lineFor);
    const errors = (await codeOwnersErrors(patient.client())).filter(({ line }) => lines.includes(line));
    if (errors.length === 0) return [ok(id, `${owners.path} covers the workflows, .steergate and itself.`)];
    return errors.map(({ line, kind }) =>
      problem(
        id,
        `GitHub rejects ${owners.path}:${line} (${kind}).`,
        "Name a user or a visible team with write access.",
      ),
    );
  });
  return [
    ...valid,
    ...(await asking("owner-review", "Is a code owner's review required?", () => ownerReview(patient))),
  ];
}

async function ownerReview(patient: Patient): Promise<Diagnosis[]> {
  const id = "owner-review";
  const { codeOwnerReview } = await patient.protection();
  if (codeOwnerReview) return [ok(id, "A code owner's review is required.")];
  return codeOwnerReview === undefined
    ? [
        unknown(
          id,
          "Only an admin can see whether classic branch protection requires a code owner's review.",
          "Run this with an admin's token.",
        ),
      ]
    : [
        problem(
          id,
          "A code owner's review is not required, so CODEOWNERS stops nothing.",
          "In the branch's ruleset, turn on: Require a pull request before merging > Require review from Code Owners.",
        ),
      ];
}

export async function enforcement(patient: Patient, byRuleset: readonly GateJob[]): Promise<Diagnosis[]> {
  const [ruled] = byRuleset.filter(decides);
  if (ruled) {
    const owners = await readCodeOwners(patient.setUp.source);
    const guarded = POLICY_PATHS.some((path) => owners?.lineFor(path) !== undefined);
    const message = "No code owner guards .steergate, so a merged change can loosen whatever the org has not locked.";
    return [
      binding(ok("ruleset", `A ruleset requires ${ruled.path}, which runs the gate.`)),
      ...(guarded ? [] : [warning("codeowners", message, "Add `/.steergate/ @MAINTAINER` to CODEOWNERS.")]),
    ];
  }
  const gates = patient.jobs.filter(decides);
  if (gates.length === 0) return [];
  const question = `Is the check "${gates[0]?.name}" required?`;
  const found = [
    ...(await asking("required-check", question, () => requiredCheck(patient, gates))),
    ...(await codeOwners(patient)),
  ];
  return found.map(binding);
}
