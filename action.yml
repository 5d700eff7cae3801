name: whyred
description: Comments on a pull request with why its CI is red. Run it on `workflow_run`.
branding:
  icon: alert-circle
  color: red

inputs:
  token:
    description: Needs to read actions, checks, contents, issues and statuses, and to write pull requests.
    default: ${{ github.token }}
  dry-run:
    description: With `true`, prints the comment and posts nothing.
    default: "false"

outputs:
  state:
    description: One of needs_fix, needs_look, excused, running, green and none.
    value: ${{ steps.comment.outputs.state }}
  json:
    description: The verdicts, as `whyred status --json` prints them. It quotes logs, so pass it on in `env`.
    value: ${{ steps.comment.outputs.json }}

# It uses no other action, so pinning it by SHA pins all that runs.
# The scripts run in the action's own folder, so that nothing in the workspace is imported or read.
# The job's environment is left alone, so each script tells Python where its shared library is.
runs:
  using: composite
  steps:
    - id: python
      name: Find Python
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        cached="$RUNNER_TOOL_CACHE/Python"
        for name in "$cached"/3.12.*/*/bin/python python3 python3.1{2,3,4,1} "$cached"/3.*/*/bin/python; do
          python=$(command -v "$name") || continue
          if LD_LIBRARY_PATH="${python%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
            "$python" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "python-path=$python" >> "$GITHUB_OUTPUT"
            exit 0
          fi
        done
        echo "::error::whyred needs Python 3.11 or later, with venv. Run actions/setup-python before it."
        exit 1

    - id: install
      name: Install whyred
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/whyred"
        "$RUNNER_TEMP/whyred/bin/pip" install --quiet --disable-pip-version-check -c constraints.txt .

    - id: comment
      name: Comment
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GH_API_URL: ${{ github.api_url }}
        GH_TOKEN: ${{ inputs.token }}
        PYTHON: ${{ steps.python.outputs.python-path }}
        WHYRED_DRY_RUN: ${{ inputs.dry-run }}
      # The comment quotes the pull request's logs, and the runner must not obey `::commands` in them.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        trap 'echo "::$pause::"' EXIT
        "$RUNNER_TEMP/whyred/bin/whyred" comment
