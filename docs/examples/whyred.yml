# Save as .github/workflows/whyred.yml on the default branch.
name: whyred

on:
  workflow_run:
    workflows: [CI] # the `name:` of each workflow to explain
    types: [completed]

permissions:
  actions: read # jobs, logs, and what earlier runs of this workflow kept
  checks: read # annotations
  contents: read # .github/whyred.yml
  issues: read # known issues
  statuses: read # other CI systems
  pull-requests: write # the comment

# One refresh of a pull request at a time, so that it never gets two comments.
concurrency:
  group: whyred-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # This job can write to the repository's pull requests: never check out their code here.
      # Replace OWNER with the user or organisation that you pushed your copy of whyred to.
      - uses: OWNER/whyred@main # better, a commit's full SHA
