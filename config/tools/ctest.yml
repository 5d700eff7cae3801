# A repeat (--repeat until-pass) lacks the leading "4/5".
extends: any
wraps: true
marks:
  - match: '^ *(?:\d+/\d+ )?Test +#\d+: (?P<name>.+?) \.* ?(?:\*\*\*(?:Failed|(?P<message>Timeout|Exception: [\w -]*?[a-zA-Z]|Not Run))|(?P<message2>(?:Subprocess|Child) \w+)\*\*\*Exception:) .*sec$'
    means: failed
    detail: around
  - {match: '^ +Test +#\d+: (?P<name>.+?) \.* +Passed ', means: passed}
  - {match: '^The following tests FAILED:', section: failed}
  - {within: failed, match: '^\s+\d+ - (?P<name>.+) \((?:Failed|[A-Z][\w ]*)\)(?: +[\w ;,-]*)?$', means: failed}
  - {within: failed, match: '^\S', section: ''}
own_output: '^ +Start +\d+: (?P<name>.*\S)'  # with --verbose
detail_ends: '^ +Start +\d+: |^ *\d+/\d+ Test +#|^\d+% tests passed'
reproduce: ['ctest --output-on-failure -R ^{name|regex}$']
