name: Acme gate
description: Runs Steergate under this repository's policy. The runner downloads both, so no secret is needed.

inputs:
  steer-token:
    description: Posts the comment that sends an agent back to work.

outputs:
  verdict:
    description: "`pass`, `review`, `fail` or `error`."
    value: ${{ steps.gate.outputs.verdict }}

runs:
  using: composite
  steps:
    # The variable is right inside a container job too, where `github.action_path` is the host's path.
    - id: policy
      shell: bash
      run: echo "folder=$GITHUB_ACTION_PATH" >> "$GITHUB_OUTPUT"
    - id: gate
      uses: OWNER/steergate@v1
      with:
        org-policy: ${{ steps.policy.outputs.folder }}
        steer-token: ${{ inputs.steer-token }}
