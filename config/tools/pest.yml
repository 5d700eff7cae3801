# Pest, and so Laravel's `artisan test`. It cuts a name short to fit the terminal, at another place in each line.
marks:
  - {match: '^ +FAIL +(?P<scope>[A-Z]\w*(?:\\\w+)+)$', means: scope, section: file}
  - {match: '^ +(?:PASS|WARN) +[A-Z]\w*\\', section: ''}
  - within: file
    match: '^  ⨯ (?P<title>(?P<words>it .*?)…?|.*?)(?: +[\d.]+s)?$'
    name: '{scope} > {title}'
    inherits_scope: true
    distinct: true
    means: failed
  - match: '^ +(?:FAILED +|• )(?P<name>[A-Z]\w*\\[\w\\]*(?:…| >…| > (?:(?P<words>it .*?)…?|.*?)))(?: {2,}[A-Z]\w*…?)?$'
    cut_short: true
    means: failed
    detail: after
    section: ''
  - {match: '^ +Tests: +(?:\d+ \w+, )*?(?P<count>\d+) failed', means: finished, section: ''}
detail_ends: '^ +─{10}'
messages:
  - {match: '\S.*'}
locations:
  - {match: '^ +(?:at|\d+) +(?:vendor[/\\].*|(?P<file>\S+\.php):(?P<line>\d+))$'}
generic: ['two \w+ are (?:identical|equal)|:$']
values: ['^ *[-+][^-+].*']
values_end: '^ +at \S+:\d+$'
source: '^ +➜ +\d+▕'
# Only a name that starts with "it" shows that the test is Pest's own, and not PHPUnit's.
reproduce: ['vendor/bin/pest --filter {words|regex}']
