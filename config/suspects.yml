# Patterns for finding suspects in a change. They are Python's, and heed letter case.

# Paths that a build rarely reads. Such a file is a suspect only when the error lies in it.
aside: '(?:^|/)(?:docs?|examples?|logs?|experiments|\.changeset)/|\.(?:log|[ct]sv|png|jpe?g|gif|svg|pdf)$|(?:^|/)\.git(?:ignore|keep)$'
lock_file: '(?:[.-]lock(?:\.\w+|b|file)?|go\.sum|shrinkwrap\.json|Package\.resolved)$'
test_file: '(?:^|/)(?:tests?|__tests__|spec|e2e)/|(?:^|/)test_[^/]*$|[._-](?:test|spec)s?\.\w+$|[a-z](?:Tests?|Spec)\.\w+$'
image_recipe: '(?:Docker|Container)file'

# A line that does nothing.
idle: '\s*(?:$|#(?:\s|$)|//|/\*|\*(?:\s|/|$)|[\])},;]+\s*$)'
# The start of a function or class, with its name in a group.
definition: >-
  (?x)\s*(?:[\w()]+\ ){0,4}?(?:def|fn|func|function\*?|fun|sub|class)\ +(?:\([^()]*\)\ *|self\.)?(\w+)
  |\s*(?:export\ )?(?:const|let)\ (\w+)\ =\ (?:async\ )?(?:function\b|\([^()]*\)[^=]*=>)
  |\s*(?!\s|(?:if|else|for|while|switch|return|catch|new|await|throw|match)\b)(?:[\w:<>\[\],*&]+\ ){0,6}[*&]?(?:\w+::)?(\w+)\([^();]*\)[^();=]*\{\s*$
# A line of a manifest that asks for a version of something, other than the project's own.
dependency: '^(?!\W*version\b).*?(?:[=<>~^]=?\s*["'']?v?\d|[:,]\s*["''](?:[\^~>=\s]*\d|workspace:|latest|\*)|\sv\d+\.\d|\bversion\s*=)'

# In a rule's id or an error.
stale_lock: 'lockfile-stale|missing go\.sum entry|updates to go\.mod needed'
# A row of coverage.py's or Istanbul's table, with the file and its uncovered lines in groups.
uncovered: '\s*(\S+\.\w+)\s[\d\s.|]*?(?:%|\|)\s+(\d[\d\s,>-]*(?:exit[\d\s,>-]*)*)$'
package: '(?:node_modules|site-packages)/((?:@[\w.-]+/)?\w[\w.-]*)/'
# These are in the stack trace of every failed test.
test_framework: '_?pytest|pluggy|@?(?:jest|vitest|mocha|playwright/test|rspec|junit).*|expect|chai'
missing_command: '([\w-]+): (?:command )?not found$|[Cc]ommand not found: ([\w-]+)'
# A name of several words, other than an exception's.
symbol: '(?=.{8})(?!\w*(?:Error|Exception|Warning)$)(?:\w*[a-z][A-Z]\w+|_*[A-Za-z\d]+_\w+|\w+(?:-\w+){2,})'
# A test's file, class or module, with the name of what it tests in a group.
tested: 'test_([\w-]+)|Test([A-Z]\w+)|([\w-]+?)(?:[._-](?:test|spec)s?|Tests?|Spec|::tests)'
# Functions that every test calls.
helper: 'assert\w*|expect\w*|to[A-Z]\w*|main|init|new|len|get|run|test\w*'
