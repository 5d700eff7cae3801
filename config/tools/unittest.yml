# Python's unittest, and so Django's runner. Since 3.11 the brackets repeat the method's name.
extends: python
marks:
  - {match: '^ERROR(?: \[[\d.]+s\])?: (?P<name>\S+) \(unittest\.loader\._FailedTest', means: failed, detail: after}
  - match: '^(?:FAIL|ERROR)(?: \[[\d.]+s\])?: (?P<fixture>(?:setUp|tearDown)(?:Class|Module)) \((?P<target>[\w.]+)\)'
    name: '{target}.{fixture}'
    means: failed
    detail: after
  - match: '^(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: \w+ \((?P<name>(?P<target>[\w.]*\.[A-Z_]\w*\.[a-z]\w*))\)(?: (?P<subtest>[(\[].*))?$'
    means: failed
    detail: after
    distinct: true
  - match: '^(?:FAIL|ERROR|UNEXPECTED SUCCESS)(?: \[[\d.]+s\])?: (?P<method>\w+) \((?P<class>[\w.]+)\)(?: (?P<subtest>[(\[].*))?$'
    name: '{class}.{method}'
    means: failed
    detail: after
    distinct: true
  # Generated tests can have any characters in their names.
  - match: '^(?:FAIL|ERROR)(?: \[[\d.]+s\])?: test.*? \((?P<name>(?P<class>[\w.]+?\.[A-Z_]\w*)\.test.*?)\)(?: (?P<subtest>[(\[].*))?$'
    means: failed
    detail: after
    distinct: true
  - match: '^(?:FAIL|ERROR)(?: \[[\d.]+s\])?: (?P<generated>test.*?) \((?P<class>[\w.]+\.[A-Z_]\w*)\)(?: (?P<subtest>[(\[].*))?$'
    name: '{class}.{generated}'
    means: failed
    detail: after
    distinct: true
  - {match: '^(?:FAIL|ERROR): (?P<name>[\w.]+\.test\w*(?:\(.*\)|\[.*\])?)$', means: failed, detail: after}  # nose
  - {match: '^Ran \d+ tests? in '}
detail_ends: '^={20,}$|^Std(?:out|err):$|^-+ >> begin captured'
values: ['^[^\s?=-].*|^[-+] .*|^ {4}\S.*']
id: ['{name} {subtest}']
reproduce: ['python -m unittest {target}', 'python -m unittest {class}.{method}', 'python -m unittest {class}']
