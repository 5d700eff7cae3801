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
  keep:
    description: With `false`, keeps no diagnoses or flakes between runs, and so uploads no artifact.
    default: "true"

outputs:
  state:
    description: One of needs_fix, needs_look, excused, running, green and none.
    value: ${{ steps.early.outputs.state || steps.comment.outputs.state }}
  json:
    description: The verdicts, as `whyred status --json` prints them. It quotes logs, so pass it on in `env`.
    value: ${{ steps.early.outputs.json || steps.comment.outputs.json }}

# The one action that it uses is pinned by SHA, so pinning this one pins both.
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

    - id: early
      name: End here if there is nothing to say
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GH_API_URL: ${{ github.api_url }}
        GH_TOKEN: ${{ inputs.token }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -E -S -m bot.app.standalone.early || true # with no answer, the action goes on

    - id: install
      name: Install whyred
      if: steps.early.outputs.state == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # whyred runs from this folder, as building it would take longer than installing all that it needs.
      # uv does not read pip's settings, so where only they name a registry in reach, pip does the work.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        venv="$RUNNER_TEMP/whyred" uv="$RUNNER_TEMP/whyred-uv"
        rm -rf "$venv" "$uv" "$RUNNER_TEMP/whyred-kept"
        pip=(-m pip install --quiet --disable-pip-version-check -c constraints.txt)
        with_uv() {
          "$PYTHON" "${pip[@]}" --no-compile --no-deps --target "$uv" uv &&
            "$uv/bin/uv" venv --quiet --no-project --python "$PYTHON" "$venv" &&
            "$uv/bin/uv" pip install --quiet --no-cache --system-certs --python "$venv" \
              -c constraints.txt -r pyproject.toml &&
            ln -s "$PWD/config" "$(echo "$venv"/lib/python*/site-packages)/whyred_config"
        }
        if ! with_uv; then
          echo "uv could not install what whyred needs, so pip does, which is slower."
          "$PYTHON" -m venv --clear "$venv"
          "$venv/bin/python" "${pip[@]}" .
        fi

    - id: comment
      name: Comment
      if: steps.early.outputs.state == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        GH_API_URL: ${{ github.api_url }}
        GH_TOKEN: ${{ inputs.token }}
        PYTHON: ${{ steps.python.outputs.python-path }}
        WHYRED_DRY_RUN: ${{ inputs.dry-run }}
        KEEP: ${{ inputs.keep }}
      # The comment quotes the pull request's logs, and the runner must not obey `::commands` in them.
      # GitHub Enterprise Server, whose API is under /api/v3, does not take today's artifacts.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        trap 'echo "::$pause::"' EXIT
        command=(comment)
        if [[ $KEEP != [Ff][Aa][Ll][Ss][Ee] && $GH_API_URL != */api/v3 ]]; then
          command+=(--keep "$RUNNER_TEMP/whyred-kept")
        fi
        "$RUNNER_TEMP/whyred/bin/python" -E -m bot "${command[@]}"

    # whyred names an artifact only when it has news for it, which it may have after an error too.
    - name: Keep the diagnoses
      if: ${{ !cancelled() && steps.comment.outputs.diagnoses != '' }}
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.comment.outputs.diagnoses }}
        path: ${{ runner.temp }}/whyred-kept/diagnoses
        retention-days: 7
        overwrite: true

    - name: Keep the flakes
      if: ${{ !cancelled() && steps.comment.outputs.flakes != '' }}
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.comment.outputs.flakes }}
        path: ${{ runner.temp }}/whyred-kept/flakes
        retention-days: 14
        overwrite: true
