# The gate on itself. It is the default branch's build that judges, since a pull request can change its own dist/.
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
          path: change
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          path: trusted
          sparse-checkout: dist
          persist-credentials: false
      - uses: ./trusted
        with:
          working-directory: change
          steer-token: ${{ secrets.STEER_TOKEN }}
