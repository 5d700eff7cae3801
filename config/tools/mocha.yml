# Mocha, and so Cypress. A title runs over several lines, to a colon.
extends: javascript
marks:
  - {match: '^ +\d+ failing$', section: failures}
  - {within: failures, match: '^  \d+\)(?: (?P<name>.*\S)|$)', means: failed, detail: after, distinct: true}
  - {within: failures, match: '^ +\d+ passing\b|^ +\(Results\)|^ +[✓✔] |^npm (?:ERR!|error) |^-+\|-+|^=+ Coverage', section: ''}
title_ends: ':$'
reproduce: ['npx mocha --fgrep {name}']
