marks:
  - {match: '^Failures:$', section: failures}
  - {match: '^ +(?P<name>\S.*) \(FAILED - \d+\)$', means: failed, interim: true}
  - {match: '^Finished in [\d.]+ ', section: ''}
  - {within: failures, match: '^  \d+\) (?P<name>.*\S)', means: failed, detail: after, distinct: true}
  - {match: "^rspec '?(?:\\./)?(?P<scope>[^\\s']+)'? # (?P<name>.*\\S)", means: failed}
  - {match: '^An error occurred while loading (?:\./)?(?P<name>(?P<path>\S*/\S+\.rb|\S+_spec\.rb)|\S+)\.$', means: failed, detail: after}
  - {match: '^\d+ examples?, (?P<count>\d+) failures?', means: finished}
messages:
  - {match: '^\s*(?:[A-Z]\w*::)*[A-Z]\w*(?:Error|Exception|Invalid|NotFound|Timeout):$|^\s*(?:[A-Z]\w*::)+[A-Z]\w*:$'}
  - {after: '^\s*Failure/Error:', match: '^\s+(?:[Ee]xpected\b|\(.*\)\.).*'}
  - {after: '^\s*Failure/Error:', match: '^\s+[^\s#].*'}
  - {match: '^\s*Failure/Error: .*', weak: true}
locations:
  - {match: '^\s*# (?P<file>[^\s:]+):(?P<line>\d+)'}
generic: [':$|^expected: |^\(']
values: ['^\s+(?:[^\s#(]|#<).*']
values_end: '^\s*# |^\s+Diff:'
source: '^\s*Failure/Error:'
# A helper is named as it was required, which is no path. Any run loads it.
reproduce: ['bundle exec rspec {scope}', 'bundle exec rspec {path}', 'bundle exec rspec']
