name: assay gate
description: Prove a Solidity project, and fail the job unless the decision is SHIP.
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: A Foundry project or one .sol file, from the root of the repository.
    default: .
  policy:
    description: The policy file, from the root of the repository; by default, PATH/assay.toml.
    default: ""
  policy-ref:
    description: The commit whose policy counts; by default, the pull request's base, if any.
    default: >-
      ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.sha }}
  timeout:
    description: The limit for each result, in seconds.
    default: "60"
  key:
    description: The text of a private key, from a secret. With it, SHIP writes a certificate.
    default: ""

outputs:
  decision:
    description: SHIP or NO_SHIP.
    value: ${{ steps.gate.outputs.decision }}
  reports:
    description: The folder with report.html, report.sarif, report.md and any certificate.json.
    value: ${{ steps.gate.outputs.reports }}

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
    - name: Build assay
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        ./dev run --version
    # Inputs reach the script as variables, never as its text.
    - name: Run the gate
      id: gate
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_POLICY_REF: ${{ inputs.policy-ref }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_KEY: ${{ inputs.key }}
      run: |
        "$GITHUB_ACTION_PATH/dev" exec "$GITHUB_ACTION_PATH/tools/action"
