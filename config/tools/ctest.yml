# A repeat (--repeat until-pass) lacks the leading "4/5".
extends: any
wraps: true
marks:
  - match: '^ *(?:\d+/\d+ )?Test +#\d+: (?P<name>.+?) \.* ?(?:\*\*\*(?:Failed|(?P<message>Timeout|Exception: [\w -]*?[a-zA-Z]|Not Run))|(?P<message2>(?:Subprocess|Child) \w+)\*\*\*Exception:) .*sec$'
    means: failed
    detail: after
  - {match: '^ +Test +#\d+: (?P<name>.+?) \.* +Passed ', means: passed}
  - {match: '^The following tests FAILED:', section: failed}
  - {within: failed, match: '^\s+\d+ - (?P<name>.+) \((?:Failed|[A-Z][\w ]*)\)(?: +[\w ;,-]*)?$', means: failed}
  - {within: failed, match: '^\S', section: ''}
detail_ends: '^ +Start +\d+: |^ *\d+/\d+ Test +#|^\d+% tests passed'
reproduce: ['ctest --output-on-failure -R ^{name|regex}$']
