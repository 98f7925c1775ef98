# The policy repository tests itself, since a bad merge here stops every other one.
name: Validate

on: pull_request

permissions: {}

concurrency:
  group: validate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  validate:
    name: Validate
    runs-on: ubuntu-latest
    permissions:
      contents: read # the policy
    steps:
      - uses: actions/checkout@v7
        with:
          path: policy
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: OWNER/steergate
          ref: v1
          path: steergate
          persist-credentials: false
      - run: node steergate/dist/cli.js policy validate policy
