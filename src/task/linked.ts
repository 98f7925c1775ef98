import { GateError } from "../model/errors.js";
import type { Account, IssueRef, TimelineEvent } from "../model/forge.js";
import type { FrozenLabel, FrozenTask } from "../model/history.js";
import type { Notice } from "../model/report.js";
import { isAgentAccount } from "./authorship.js";
import { distinctIssues, sameIssue } from "./closing.js";
import { reconcile, scopesOf } from "./freeze.js";
import { parseLabel } from "./labels.js";
import { type Deciding, isPerson } from "./people.js";

export interface Links {
  /** The issues that the pull request closes now. */
  linked: readonly IssueRef[];
  /** The links that a maintainer's edit of the body added and dropped. */
  added: readonly IssueRef[];
  dropped: readonly IssueRef[];
  isMaintainer(account: Account): Promise<boolean>;
}

type Frozen = Pick<FrozenTask, "issues" | "labels">;

const MAX_ISSUES = 50;

function has(issues: readonly IssueRef[], ref: IssueRef): boolean {
  return issues.some((issue) => sameIssue(issue, ref));
}

/** Reads the labels of the pull request and of every issue that it has ever closed, against those frozen so far. */
export async function freezeLabels(
  deciding: Deciding,
  before: Frozen | undefined,
  links: Links,
): Promise<Frozen & { notices: Notice[] }> {
  const { forge, pull, settings } = deciding;
  const own = `${forge.repository}#${pull.number}`;
  const known = (before?.issues ?? []).filter(({ ref }) => has(links.linked, ref) || !has(links.dropped, ref));
  const refs = distinctIssues([...known.map(({ ref }) => ref), ...links.linked]).filter((ref) => !sameIssue(ref, own));
  if (refs.length > MAX_ISSUES) {
    const message = `The pull request closes ${refs.length} issues, and the gate reads at most ${MAX_ISSUES}.`;
    throw new GateError("too-many-issues", message, "Split the pull request.");
  }
  const notices: Notice[] = [];
  const note = (message: string): void => void notices.push({ code: "task-frozen", message });

  const labelsOf = async (ref: IssueRef, live: readonly string[], firstSight: boolean): Promise<FrozenLabel[]> => {
    let timeline: Promise<TimelineEvent[]> | undefined;
    const foreign = !sameIssue(ref.replace(/\/.*/, ""), own.replace(/\/.*/, ""));
    const { labels, kept } = await reconcile(before?.labels.filter(({ on }) => sameIssue(on, ref)) ?? [], {
      ref,
      labels: live,
      firstSight,
      timeline: () => (timeline ??= forge.timeline(ref)),
      async mayWiden(account) {
        if (!firstSight) return links.isMaintainer(account);
        // Bots label issues in triage, but pull requests by what they touch, which is the agent's own choice.
        const isIssueBot =
          ref !== own && account.login !== pull.author.login && !isAgentAccount(settings.agents, account);
        return !foreign && (isIssueBot || isPerson(settings, account));
      },
      mayRemove: links.isMaintainer,
    });
    for (const name of kept) note(`The label ${name} on ${ref} still counts: no maintainer removed it.`);
    for (const { name } of labels.filter((label) => label.late && !label.trusted && isScope(label))) {
      note(`The label ${name} on ${ref} can only narrow the scope: no maintainer applied it.`);
    }
    return labels;
  };

  const hadScope = scopesOf(before?.labels ?? []).scope.length > 0;
  const frozen: Frozen = { issues: [], labels: await labelsOf(own, pull.labels, before === undefined) };
  for (const ref of refs) {
    const earlier = known.find((issue) => sameIssue(issue.ref, ref));
    const issue = await forge.issue(ref);
    if (!issue && !earlier) throw unreadable(ref);
    if (issue?.isPullRequest) continue;
    const setsScope = has(links.added, ref) || (earlier?.setsScope ?? !hadScope);
    const labels = issue
      ? await labelsOf(ref, issue.labels, earlier === undefined)
      : (before?.labels.filter(({ on }) => sameIssue(on, ref)) ?? []);
    frozen.issues.push({ ref, setsScope });
    frozen.labels.push(...labels);
    if (labels.length > 0 && !has(links.linked, ref)) note(`${ref} still sets the task: no maintainer unlinked it.`);
    if (!setsScope && labels.some(isScope)) note(`${ref} was linked later, so its scope labels do not count.`);
  }
  return { ...frozen, notices };
}

function isScope({ name }: FrozenLabel): boolean {
  return parseLabel(name)?.kind === "scope";
}

function unreadable(ref: IssueRef): GateError {
  return new GateError(
    "unreadable-issue",
    `The pull request closes ${ref}, which does not exist or which \`token\` cannot see.`,
    "Correct the reference in the description, or give `token` the permission `issues: read` on that repository.",
  );
}
