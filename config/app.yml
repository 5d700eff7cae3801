# The GitHub App's manifest. `/setup` sends it to GitHub, and `whyred doctor` checks the App against it.
name: whyred
description: Tells a pull request's author why CI is red and whether they must act.
public: false

default_events:
  - check_run # failures of other CI systems
  - check_suite # "Re-run all checks"
  - issue_comment # commands
  - issues # a known issue that is closed, reopened or deleted
  - pull_request # new commits, and changes to the configuration
  - push # a new configuration on the default branch
  - repository # one that turns private, or is renamed
  - status # failures of CI systems that report commit statuses
  - workflow_job # failed jobs
  - workflow_run # finished runs, and runs that could not start

default_permissions:
  actions: write # read jobs and logs; write only for re-runs
  checks: write # read annotations; write only for whyred's own checks
  contents: read # .github/whyred.yml and the base branch's commits
  issues: write # comments on pull requests and known issues; write only for tracking issues
  metadata: read
  pull_requests: write # the comment and reactions
  statuses: read # commit statuses, without which nothing is called green
