# An agent that runs as a workflow, steered with no `steer-token`. Save it as .github/workflows/agent.yml, give the
# gate's job `actions: write`, and put this in the policy:
#
#   agents:
#     claude: { delivery: workflow_dispatch, workflow: agent.yml }
name: Agent

on:
  workflow_dispatch:
    inputs:
      pull_request: { description: The pull request's number, required: true }
      head_ref: { description: Its branch, required: true }
      head_sha: { description: The commit that failed, required: true }
      attempt: { description: The attempt's number, required: true }
      prompt: { description: The steer, required: true }

permissions: {}

concurrency:
  group: agent-${{ inputs.pull_request }}

jobs:
  fix:
    name: Attempt ${{ inputs.attempt }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read # the branch
      id-token: write # the agent pushes as its own App: a push by the job's token would not start the gate
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ inputs.head_ref }}
          persist-credentials: false
      - name: Stop if the branch has moved on
        run: test "$(git rev-parse HEAD)" = "$HEAD_SHA"
        env:
          HEAD_SHA: ${{ inputs.head_sha }}
      - uses: anthropics/claude-code-action@v1 # zizmor: ignore[unpinned-uses] pin the release that you have reviewed
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          allowed_bots: github-actions
          prompt: |
            You are on the branch of pull request ${{ inputs.pull_request }}. Reply with `gh pr comment`.

            ${{ inputs.prompt }}
          claude_args: --allowedTools "Edit,Write,Bash(git:*),Bash(gh pr comment:*),Bash(npm:*)"
