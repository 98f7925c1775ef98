# For a policy with commands. They run the pull request's code, so they get a job with no secrets.
name: Steergate

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled, ready_for_review, review_requested]
  pull_request_review:
  merge_group:

permissions: {}

concurrency:
  group: steergate-${{ github.event.pull_request.number || github.ref }}

jobs:
  execute:
    name: Execute
    runs-on: ubuntu-latest
    permissions:
      contents: read # the change
      issues: read # the labels of the issues that it closes
      pull-requests: read # its labels and waivers
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci
      - id: gate
        uses: OWNER/steergate@v1
        if: ${{ !cancelled() }} # after a failed install too, so that the agent hears what broke
        with:
          mode: execute
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: steergate-shard-1
          path: ${{ steps.gate.outputs.report-path }}
          overwrite: true

  # Make this job the required check. A skipped one would count as passed, hence `always()`.
  gate:
    name: Gate
    needs: execute
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read # the change
      issues: read # the labels of the issues that it closes
      pull-requests: write # the status comment
      checks: write # annotations past the tenth
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: steergate-shard-*
          path: ${{ runner.temp }}/shards
      - uses: OWNER/steergate@v1
        with:
          mode: judge
          shard-reports: ${{ runner.temp }}/shards/**/*.json
          steer-token: ${{ secrets.STEER_TOKEN }}
