name: bumpdiff
description: Review the dependency upgrades of a pull request, and fail until what needs attention is approved
branding:
  icon: package
  color: blue

inputs:
  require-approval:
    description: What needs an approval. One of attention, all and none.
    default: attention
  fail-on:
    description: Also fail at a finding this severe that no approval accepts. One of low, medium and high.
    default: ''
  approvals:
    description: The file of approvals
    default: bumpdiff-approvals.toml
  approvals-from:
    description: Whose copy of that file counts. One of pull-request and base.
    default: pull-request
  arguments:
    description: More flags for bumpdiff, such as --min-age 7 --advisories
    default: ''
  base:
    description: The commit to compare with, for an event that names none
    default: ''
  comment:
    description: Whether to keep one comment on the pull request up to date
    default: 'true'
  artifact:
    description: The name under which the page is attached to the run. Empty for no page.
    default: bumpdiff
  sarif:
    description: A path to write SARIF to. Empty for none.
    default: ''
  program:
    description: The path of a bumpdiff to use, in place of this action's own version
    default: ''
  token:
    description: For fetching the base and writing the comment. bumpdiff itself never gets it.
    default: ${{ github.token }}

# Inputs reach the scripts only as variables, so no text of a pull request is ever part of a command.
runs:
  using: composite
  steps:
    - name: Keep the program and the downloads
      uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/bumpdiff-kept
        key: bumpdiff-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: bumpdiff-${{ runner.os }}-${{ runner.arch }}-
    - name: Review
      id: review
      shell: bash
      working-directory: ${{ runner.temp }}
      run: python3 -B -E -s "$GITHUB_ACTION_PATH/packaging/action/review.py"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_REQUIRE_APPROVAL: ${{ inputs.require-approval }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_APPROVALS: ${{ inputs.approvals }}
        INPUT_APPROVALS_FROM: ${{ inputs.approvals-from }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_ARTIFACT: ${{ inputs.artifact }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_PROGRAM: ${{ inputs.program }}
        INPUT_TOKEN: ${{ inputs.token }}
    - name: Attach the page
      if: ${{ !cancelled() && steps.review.outputs.page != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.review.outputs.page }}
    # Also after a gate that tripped, since the run with the approvals needs the same downloads.
    - name: Save the program and the downloads
      if: ${{ !cancelled() && steps.review.outputs.cache == 'grown' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/bumpdiff-kept
        key: ${{ steps.cache.outputs.cache-primary-key }}
