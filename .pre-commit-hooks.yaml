# Both judge the whole branch against its base, as the gate in CI will. Neither sees untracked files.
- id: steergate
  name: Steergate
  description: Judges the branch with what is staged.
  language: node
  entry: >-
    sh -c 'merging=$(git rev-parse --quiet --verify MERGE_HEAD);
    staged=$(git -c user.name=steergate -c user.email=steergate@example.invalid
    commit-tree -m Staged -p HEAD ${merging:+-p "$merging"} "$(git write-tree)") &&
    exec steergate check --head "$staged" "$@"' sh
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: steergate-push
  name: Steergate
  description: Judges the commit that is being pushed. Choose it when the policy has slow commands.
  language: node
  entry: sh -c 'exec steergate check --head "${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}}" "$@"' sh
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
