# LLVM's lit.
extends: any
marks:
  - {match: '^(?:FAIL|TIMEOUT|XPASS|UNRESOLVED): (?P<name>\S.* :: (?P<path>\S+)) \(\d+ of \d+\)', means: failed, detail: after}
detail_ends: '^\*{20}$|^(?:PASS|XFAIL|UNSUPPORTED): '
reproduce: ['lit -v {path}']
