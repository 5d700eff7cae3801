# Minitest, and so `rails test`.
marks:
  - {match: '^ *(?:\d+\) )?(?:Failure|Error):$', section: heading}
  - within: heading
    match: '^(?P<name>[A-Z].*?#(?P<method>test_.*?))(?: \[(?P<file>.+):(?P<line>\d+)\])?:$'
    means: failed
    detail: after
    section: ''
  - {within: heading, match: '^.', section: ''}
  - {match: '^\d+ runs, \d+ assertions, (?P<count>\d+) failures', means: finished}
detail_ends: '^(?:bin/)?rails test |^Finished in |^ *\d+\) Skipped:'
messages:
  - {match: '\S.*'}
locations:
  - {match: '^\s+(?P<file>[^\s:]+_(?:test|spec)\.rb|\S*test_\w+\.rb):(?P<line>\d+):in '}
generic: ['^Expected: |^--- expected']
values: ['^\s+Actual: .*|^[-+][^-+].*']
reproduce: ['ruby -Itest {file} -n {method}']
