name: Steergate
description: Gates a pull request, and steers the coding agent that wrote it until the work is really done.
branding:
  icon: navigation
  color: blue

inputs:
  token:
    description: Reads the pull request and writes the status comment. With a read-only token the verdict is the same.
    default: ${{ github.token }}
  steer-token:
    description: >-
      Posts the comment that sends an agent back to work. Agents ignore the job's own token, so give the token of a
      person with write access. It cannot share a job with a validator that runs the pull request's code.
  org-policy:
    description: The organization's policy, as `owner/repo`, `owner/repo@ref` or a folder. It wins over `extends`.
  org-policy-token:
    description: Reads a private `org-policy` repository. Without it, `token` is used.
  policy-inline:
    description: Policy in YAML, laid over the repository's own.
  validators:
    description: Ids to run as well, one a line or separated by commas. Each acts as a `validator:` label does.
  scope:
    description: Where the change may write, as globs, folders or names from the policy's `scopes`, one a line.
  mode:
    description: >-
      `all` does everything in one step. `execute` runs only the validators that run the pull request's code, and
      `judge` does the rest. `refresh` reacts to comments, issue labels, schedules and finished workflows.
    default: all
  shard:
    description: With `execute`, this job's share of the validators, such as `2/4`.
  shard-reports:
    description: With `judge`, the reports of the `execute` jobs, as paths or globs, one a line.
  working-directory:
    description: The checkout, or a folder inside it, from the workspace.
    default: .

outputs:
  verdict:
    description: "`pass`, `review`, `fail` or `error`."
  report-path:
    description: The JSON report's file.
  attempt:
    description: The number of the agent's attempt, or `0` when the pull request is not being steered.
  steered:
    description: "`true` when this run sent the agent back to work."

runs:
  using: node24
  main: dist/action.js
