# Keep this in the organization's policy repository and require it in a ruleset. It then runs in every repository that
# the ruleset targets, where no pull request can edit or delete it. Rulesets ignore `types` and other events.
name: Steergate

on:
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: steergate-org-${{ github.event.pull_request.number || github.ref }}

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
      - id: app
        uses: actions/create-github-app-token@v3
        with:
          app-id: ${{ vars.POLICY_APP_ID }}
          private-key: ${{ secrets.POLICY_APP_KEY }}
          owner: ${{ github.repository_owner }}
          repositories: ci-policy
          permission-contents: read
      - uses: OWNER/steergate@v1
        with:
          org-policy: ${{ github.repository_owner }}/ci-policy@main
          org-policy-token: ${{ steps.app.outputs.token }}
          steer-token: ${{ secrets.STEER_TOKEN }}
