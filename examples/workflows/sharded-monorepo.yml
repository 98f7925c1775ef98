# Spreads the policy's commands over four machines. Give each package's command `paths`, so that it runs only when the
# package changed, and `inputs`, so that a retry runs only what it touched.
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
    name: Execute ${{ matrix.shard }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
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
      - uses: actions/cache/restore@v6
        id: cache
        with:
          path: ~/.cache/steergate
          key: steergate-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: steergate-${{ matrix.shard }}-
      - id: gate
        uses: OWNER/steergate@v1
        if: ${{ !cancelled() }} # after a failed install too, so that the agent hears what broke
        with:
          mode: execute
          shard: ${{ matrix.shard }}/4 # as many as the matrix has
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: steergate-shard-${{ matrix.shard }}
          path: ${{ steps.gate.outputs.report-path }}
          overwrite: true
      # A retry follows a failure, and actions/cache alone saves only after a success.
      - uses: actions/cache/save@v6
        if: ${{ !cancelled() && steps.cache.outcome == 'success' }}
        with:
          path: ~/.cache/steergate
          key: ${{ steps.cache.outputs.cache-primary-key }}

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
