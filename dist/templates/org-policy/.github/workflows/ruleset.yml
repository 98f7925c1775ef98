# Require this workflow in an organization ruleset. It then runs in every repository that the ruleset targets.
name: Steergate

on:
  pull_request:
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
      issues: read # labels of the issues that it closes
      pull-requests: write # the status comment
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: acme/ci-policy@main
