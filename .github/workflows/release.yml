# Pushing the tag v1.2.3 tests that commit, makes a release with the package, and moves v1 to it.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

concurrency:
  group: release

jobs:
  pack:
    name: Test and pack
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read # the source
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          package-manager-cache: false
      - run: npm ci
      - name: Check that dist/ is built from this source
        run: |
          npm run bundle
          git add --intent-to-add dist
          git diff --exit-code --stat -- dist
      - name: Check that the tag is the version
        run: |
          test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
          test "$GITHUB_REF_NAME" = "v$(node dist/cli.js --version)"
      - run: npm test
      - run: npm pack
      - uses: actions/upload-artifact@v7
        with:
          name: package
          path: steergate-*.tgz
          if-no-files-found: error

  release:
    name: Release
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: write # the release and the major tag
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: package
      - run: gh release create "$GITHUB_REF_NAME" steergate-*.tgz --verify-tag --generate-notes
      - name: Move the major tag
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          if gh api --silent "repos/$GH_REPO/git/ref/tags/$major"; then
            gh api --silent --method PATCH "repos/$GH_REPO/git/refs/tags/$major" -f sha="$GITHUB_SHA" -F force=true
          else
            gh api --silent "repos/$GH_REPO/git/refs" -f ref="refs/tags/$major" -f sha="$GITHUB_SHA"
          fi
