# Posts the report that forks.yml kept. Only the default branch is checked out, and the report is read as text.
name: Steergate for forks

on: # zizmor: ignore[dangerous-triggers] none of the pull request's code runs here
  workflow_run:
    workflows: [Steergate]
    types: [completed]

permissions: {}

concurrency:
  group: steergate-publish-${{ github.event.workflow_run.head_sha }}

jobs:
  publish:
    name: Publish
    if: github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: read # the report
      contents: read # the policy
      issues: read # the labels of the issues that it closes
      pull-requests: write # the status comment
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: steergate-report
          path: ${{ runner.temp }}/report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: OWNER/steergate@v1
        with:
          mode: refresh
          shard-reports: ${{ runner.temp }}/report/**/*.json
