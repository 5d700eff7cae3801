# Mocha, and so Cypress. A title runs over several lines, to a colon.
extends: javascript
marks:
  - {match: '^ +\d+ failing$', section: failures}
  # Progress lines give only a title's last part, and look like any numbered list until Mocha shows itself.
  - {within: '', match: '^(?:  ){2,}[✓✔√] |^(?:[>$] |##\[group\]Run ).*\b_?mocha\b', section: progress}
  - {within: progress, match: '^(?:  ){2,}\d+\) (?P<name>.*[^\s:])$', means: failed, interim: true}
  - {within: progress, match: '^ +\d+ passing\b|^ *(?:Tests:|Test Files |ℹ tests |Executed \d+ of |Finished in |\d+ (?:passed|failed)\b)', means: finished, section: ''}
  - {within: failures, match: '^  \d+\)(?: (?P<name>.*\S)|$)', means: failed, detail: after, distinct: true}
  - {within: failures, match: '^ +\d+ passing\b|^ +\(Results\)|^ +[✓✔] |^npm (?:ERR!|error) |^-+\|-+|^=+ Coverage', section: ''}
title_ends: ':$'
reproduce: ['npx mocha --fgrep {name}']
