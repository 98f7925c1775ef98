# Add this beside any of the others. It makes `/steergate` commands and new issue labels take effect without a push,
# and hands over the steers that no agent picked up.
name: Steergate refresh

on:
  issue_comment:
    types: [created, edited]
  issues:
    types: [labeled, unlabeled]
  schedule:
    - cron: 17 * * * *

permissions: {}

concurrency:
  group: steergate-refresh-${{ github.event.issue.number || 'schedule' }}

jobs:
  refresh:
    name: Refresh
    if: github.event_name != 'issue_comment' || github.event.issue.pull_request
    runs-on: ubuntu-latest
    permissions:
      actions: write # to re-run the gate's job
      contents: read # the policy
      issues: read # the labels of closed issues
      pull-requests: write # hand-over comments and labels
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/steergate@v1
        with:
          mode: refresh
          steer-token: ${{ secrets.STEER_TOKEN }}
