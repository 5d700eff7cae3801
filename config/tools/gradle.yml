# The test-retry plug-in prints no mark of its own: a test that fails, then passes, in a build that succeeds.
extends: jvm
follows: true
marks:
  - {match: '^(?P<name>(?P<class>[\w.$]+) > (?P<method>\w+)(?:[(\[].*)?) FAILED$', means: failed, detail: after}
  - {match: '^(?P<name>(?:(?P<class>[\w.$]+)|[^\s>].*?) > .*) FAILED$', means: failed, detail: after}
  - {match: '^(?P<name>(?P<class>(?:[a-z]\w*\.)+[A-Z][\w$]*)\.(?:(?P<method>\w+)(?:[(\[].*)?|.+)) FAILED$', means: failed, detail: after}
  - {match: '^(?P<name>[^\s>].* > .*|(?:[a-z]\w*\.)+[A-Z][\w$]*\..+) PASSED$', means: repeated}
  - {match: '^BUILD SUCCESSFUL\b', means: finished}
# Lines from standard error can fall inside a failure's report.
detail_ends: '^> Task |^\S.* > .* [A-Z_]+$|^[a-z][\w.$]+\..* (?:PASSED|SKIPPED|STARTED)$|^\* What went wrong|^BUILD '
values: ['^ +\S.*']
reproduce: ['./gradlew test --tests {class}.{method}', './gradlew test --tests {class}']
