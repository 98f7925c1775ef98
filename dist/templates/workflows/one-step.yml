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
      - uses: OWNER/steergate@v1
        with:
          steer-token: ${{ secrets.STEER_TOKEN }} # optional: the job's own token wakes no agent
