# Flaky tests get the same numbered report as failed ones; only the closing list tells them apart.
extends: javascript
marks:
  - match: '^ +\d+\) (?P<scope>(?:\[(?P<project>[^\]]+)\] › )?(?P<file>\S+):(?P<line>\d+):\d+) › (?P<name>.*?)[ ─=]*$'
    means: failed
    detail: after
  - {match: '^ +\d+ failed$', section: failed}
  - {match: '^ +\d+ flaky$', section: flaky}
  - {match: '^ +\d+ (?:passed|skipped|interrupted|did not run)\b', means: finished, section: ''}
  - match: '^  [✘x] +\d+ (?P<scope>(?:\[(?P<project>[^\]]+)\] › )?(?P<file>\S+):(?P<line>\d+):\d+) › (?P<name>.*?)(?: \(retry #\d+\))?(?: \([\d.]+m?s?\))?$'
    means: failed
    interim: true
  - match: '^  (?:✓|ok) +\d+ (?P<scope>(?:\[[^\]]+\] › )?\S+:\d+:\d+) › (?P<name>.*) \(retry #\d+\)'
    means: passed
  - within: failed
    match: &listed '^ {4}(?P<scope>(?:\[(?P<project>[^\]]+)\] › )?(?P<file>\S+):(?P<line>\d+):\d+) › (?P<name>.*?)[ ─=]*$'
    means: failed
    shorter_name: true  # the report's heading also names the step that failed
  - {within: flaky, match: *listed, means: flaky, shorter_name: true}
messages:
  - {after: &retry '^ +Retry #\d+ ', pick: last, match: &error '^ {4}(?:\w*Error: |Test timeout of ).*'}
  - {match: *error}
locations:
  - {after: *retry, pick: last, match: '^\s*at (?:.*[ (])?(?P<file>[^\s()]+\.\w+):(?P<line>\d+):\d+\)?$'}
id: ['[{project}] › {file} › {name}', '{file} › {name}']
reproduce: ['npx playwright test {file}:{line} --project={project}', 'npx playwright test {file}:{line}']
