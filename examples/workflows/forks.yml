# A fork's pull request gets a read-only token: the verdict stands, but no comment can be posted. This workflow keeps
# the report, and forks-publish.yml posts it.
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
  gate:
    name: Gate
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
      - id: gate
        uses: OWNER/steergate@v1
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && github.event.pull_request.head.repo.fork }}
        with:
          name: steergate-report
          path: ${{ steps.gate.outputs.report-path }}
          overwrite: true
