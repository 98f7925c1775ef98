import { posix } from "node:path";
import { type ChangedFile, type Finding, type Level, LOCKFILE_MANIFESTS } from "../../../src/sdk/builtin.js";
import { lineOfWords } from "../documents/lines.js";
import { type Quote, unreadable } from "../documents/quote.js";
import { valueAt, without } from "../documents/values.js";
import { originOf, withSecured } from "./addresses.js";
import { forksIn, REQUIREMENTS } from "./declared.js";
import { StepJudge } from "./in-step.js";
import { lockfileFindings } from "./lockfile.js";
import { formersAt, type ManifestChange, manifestChanges } from "./manifests.js";
import { remotesIn, usualOrigins } from "./remotes.js";
import { installScriptsIn, registriesIn, repointedScopes, trustedIn } from "./sources.js";
import { type Context, registriesAround, usualRegistries } from "./usual-registries.js";

const ADVICE = "Undo this unless the task needs it; then a maintainer must accept it.";

export async function dependencyFindings(
  context: Context,
  files: readonly ChangedFile[],
  quote: Quote,
): Promise<Finding[]> {
  const { change } = context;
  const isLockfile = (file: ChangedFile): boolean => LOCKFILE_MANIFESTS.has(posix.basename(file.path));
  const lockfiles = files.filter(isLockfile);
  const manifests = await manifestChanges(files.filter((file) => !isLockfile(file)));
  const gone = files.filter((file) => file.status === "deleted" && !isLockfile(file));
  const deleted = await formersAt(
    change,
    gone.map(({ path }) => path),
  );
  // Settings move between files, as from package.json to pnpm-workspace.yaml.
  const before = {
    registries: withSecured(await usualRegistries(context, manifests, deleted)),
    origins: await usualOrigins(change, manifests, deleted),
    trusted: manifests.flatMap(({ path, base }) => without(trustedIn(path, base), ["*"])),
  };
  if (manifests.some(({ head }) => valueAt(head.value, "ignoreScripts") === true)) before.trusted.push("*");
  const findings = manifests.flatMap((manifest) => manifestFindings(manifest, before, quote));
  findings.push(...(await new StepJudge(change, quote).findings(manifests, lockfiles)));
  for (const file of files) {
    if (isLockfile(file) || REQUIREMENTS.test(file.path))
      findings.push(...(await lockfileFindings(file, quote, (hosts) => registriesAround(context, file.path, hosts))));
  }
  return findings;
}

function manifestFindings(
  { path, base, head }: ManifestChange,
  before: { registries: string[]; origins: string[]; trusted: string[] },
  quote: Quote,
): Finding[] {
  if (base?.fault) return [];
  if (head.fault) return base ? [unreadable(path, head.fault, quote)] : [];
  const findings: Finding[] = [];
  const report = (rule: string, words: string[], what: string, level?: Level): void => {
    findings.push({ path, line: lineOfWords(head.text, words), rule, level, message: `${what}. ${ADVICE}` });
  };

  const oldScripts = installScriptsIn(path, base);
  for (const [hook, script] of installScriptsIn(path, head)) {
    if (oldScripts.get(hook) === script) continue;
    // `prepare` builds the package or sets up git hooks, and never runs for those who install it from a registry.
    const routine = hook === "prepare" && !/\b(curl|wget|eval|base64)\b|:\/\/|node -e/.test(script);
    report(
      "install-script",
      [`"${hook}"`],
      `The ${quote(hook)} script now runs ${quote(script)} on every install`,
      routine ? "warn" : undefined,
    );
  }

  const trusted = without(trustedIn(path, head), [...before.trusted, ...trustedIn(path, base)]);
  if (trusted.length > 0) {
    report(
      "install-script",
      trusted.slice(0, 1),
      `${trusted.includes("*") ? "Every package" : quote(...trusted)} may now run install scripts`,
    );
  }

  const registries = [
    ...new Set([...without(registriesIn(path, head), before.registries), ...repointedScopes(base, head)]),
  ];
  if (registries.length > 0) {
    // These two formats have no default, so even the usual registry is named.
    const isFirstSource = base === undefined && registries.length === 1 && /(Gem|Pip)file$/.test(path);
    report(
      "registry-changed",
      [registries[0]?.replace(/^.*\/\//, "") ?? ""],
      `Packages may now come from ${quote(...registries)}`,
      isFirstSource ? "warn" : undefined,
    );
  }

  const unversioned = (module: string): string => module.replace(/[./]v\d+$/, "");
  const modules = [
    ...(base?.declared ?? []).map(({ name }) => name),
    ...forksIn(base?.value).map(({ spec }) => spec),
  ].map(unversioned);
  for (const { name, spec } of forksIn(head.value).filter((fork) => !modules.includes(unversioned(fork.spec))))
    report("registry-changed", [spec], `${quote(name)} is now replaced by another owner's module, ${quote(spec)}`);

  for (const { name, spec } of remotesIn(head).filter((one) => !before.origins.includes(originOf(one.spec)))) {
    report(
      "registry-changed",
      [name],
      `${quote(name)} now comes from ${quote(spec.replace(/\/\/[^/]*@/, "//"))}, not from a registry`,
    );
  }
  return findings;
}
