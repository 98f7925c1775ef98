# Add this job to .gitlab-ci.yml, and turn on "Pipelines must succeed". It gates merge requests, and steers no agent.
steergate:
  image: node:24
  variables:
    # The repository that holds your copy of Steergate, at a tag or a commit.
    STEERGATE_SOURCE: git+https://github.com/OWNER/steergate.git#v1
    CHANGE_AUTHOR: human
  rules:
    - if: $CI_MERGE_REQUEST_SOURCE_BRANCH_NAME =~ /^(claude|codex|copilot|cursor|devin|duo|openhands)\//
      variables:
        CHANGE_AUTHOR: agent
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - npm install --global --install-links "$STEERGATE_SOURCE"
    # The runner's clone is shallow, and lacks the target branch, from which the policy is read.
    - target=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    - if [ "$(git rev-parse --is-shallow-repository)" = true ]; then git fetch --quiet --unshallow origin "$CI_COMMIT_SHA"; fi
    - git fetch --quiet origin "+refs/heads/$target:refs/remotes/origin/$target"
    # If the policy has commands, install what they need here.
    - steergate check --base "origin/$target" --head "$CI_COMMIT_SHA" --author "$CHANGE_AUTHOR"
