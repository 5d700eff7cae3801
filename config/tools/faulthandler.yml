# A Python process that crashed names no failed test, but its last stack does.
marks:
  - {match: '^Fatal Python error: |^Windows fatal exception: '}
  - {match: '^Current thread 0x', section: stack}
  - {within: stack, match: '^  File "(?P<file>[^"]+)", line (?P<line>\d+) in (?P<name>test\w*)$', means: failed, section: ''}
  - {within: stack, match: '^$', section: ''}
