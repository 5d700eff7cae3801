# Save as .github/whyred.yml on the default branch, and keep what you need: every key is optional.
# `whyred rules check` validates it. docs/configuration.md describes each key.

# extends: .github  # inherit the rules and settings of that repository's file

rules:
  - id: staging-db-down
    title: The staging database was unreachable
    contains: could not connect to staging-db
    unless: password authentication failed
    jobs: ["integration*"]
    category: network
    blame: infra
    advice: Re-run the job. If it fails again, tell the platform team.
    link: https://example.com/runbook
    examples:
      match: ["psql: could not connect to staging-db:5432"]
      no_match: ["connected to staging-db"]

  - id: stale-generated-client
    title: The generated API client is out of date
    match: 'client/\S+ differs from the schema'
    category: lint
    blame: change
    advice: Run `make client` and commit the result.
    examples:
      match: ["check-client: client/orders.ts differs from the schema"]

  - id: allreduce-hang
    contains: Watchdog caught collective operation timeout
    issue: 4711                           # a known issue while #4711 is open

disable: []                               # ids from `whyred rules list`
ignore_jobs: ["nightly*"]
ignore_labels: [no-ci-comment]
skip_drafts: false
silent: false                             # judge and record, but write nothing
flaky_tests: ["tests/test_net.py::*"]
never_flaky: ["lint*", "security*"]       # never excused, never re-run
unstable_jobs: ["*experimental*"]         # listed apart
scan_passing: false                       # also read passing jobs, for flaky tests and hidden problems
pull_request_refs: ['ciflow/[^/]+/(\d+)'] # pushed branches or tags that stand for a pull request
app: acme-whyred                          # the App whose verdicts `whyred status` trusts
rerun:
  enabled: false
  max_attempts: 2                         # GitHub's attempts, the first included
  by_authors: false                       # lets a pull request's author say `@bot rerun excused`
test_reports: ["junit-*"]                 # artifacts that hold JUnit XML or TRX
check:                                    # a check run named "whyred", which a branch may require
  enabled: false
  accept: [broken_on_base, known_issue, unstable]
  expect: ["test*"]                       # jobs that must have reported
issues:                                   # issues for a broken default branch and for recurring flakes
  enabled: false
  labels: [ci-failure]
