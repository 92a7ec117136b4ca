name: warpglass check
description: Check a CUDA program for races and bad accesses with no GPU, and upload the findings to code scanning.

inputs:
  command:
    description: What follows `warpglass check`, as in a shell, such as `src/*.cu -lcublas` or `-- make test`.
    required: true
  extras:
    description: warpglass's extras to install, separated by commas, such as `numba,triton`.
    default: ""
  python-version:
    description: The Python that warpglass is installed in.
    default: "3.12"
  sarif-file:
    description: Where the findings are written.
    default: warpglass.sarif
  upload:
    description: Whether to upload them, which needs the permission `security-events` to be `write`.
    default: "true"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}

    - id: installation
      name: Identify the installation
      shell: bash
      env:
        SETTINGS: ${{ steps.python.outputs.python-path }} ${{ inputs.extras }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$({ echo "$SETTINGS"; cat /etc/os-release; find pyproject.toml src -type f -exec sha256sum {} + | sort; } | sha256sum)
        echo "key=warpglass-${digest:0:16}" >> "$GITHUB_OUTPUT"

    - id: environment
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/warpglass
        key: ${{ steps.installation.outputs.key }}

    - name: Install
      if: steps.environment.outputs.cache-hit != 'true'
      shell: bash
      env:
        EXTRAS: ${{ inputs.extras }}
      run: |
        python -m venv "$RUNNER_TEMP/warpglass"
        "$RUNNER_TEMP/warpglass/bin/pip" install --quiet "$GITHUB_ACTION_PATH${EXTRAS:+[$EXTRAS]}"

    # Saved now, so that it is kept even if there are findings.
    - if: steps.environment.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/warpglass
        key: ${{ steps.installation.outputs.key }}

    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/warpglass-cache
        key: builds-${{ steps.installation.outputs.key }}-${{ github.job }}-${{ github.sha }}
        restore-keys: builds-${{ steps.installation.outputs.key }}-

    - id: check
      name: Check
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        export PATH="$RUNNER_TEMP/warpglass/bin:$PATH" WARPGLASS_CACHE="${WARPGLASS_CACHE:-$RUNNER_TEMP/warpglass-cache}"
        status=0 start=$(mktemp -p "$RUNNER_TEMP")
        if [[ $COMMAND == --[[:space:]]* ]]; then  # Every command of it is checked, as in `-- make && ./app`.
          warpglass check --sarif "$SARIF_FILE" -- bash -eo pipefail -c "${COMMAND#--?}" || status=$?
        else
          eval "warpglass check --sarif \"\$SARIF_FILE\" $COMMAND" || status=$?
        fi
        if [ -s "$SARIF_FILE" ] && [ "$SARIF_FILE" -nt "$start" ]; then echo "has-report=true" >> "$GITHUB_OUTPUT"; fi
        exit "$status"

    - if: ${{ !cancelled() && inputs.upload == 'true' && steps.check.outputs.has-report == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.sarif-file }}
