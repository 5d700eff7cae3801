# Names of steps, jobs, workflows and checks that test nothing. Patterns are RE2. They are tried on the name in lower
# case, with a space for each `_` and `-`, and without a matrix's values.

# Steps and jobs whose skipping leaves nothing untested.
chores:
  - '^(?:run )?(?:upload|publish|deploy|release|notify|send|save|store|archive|restore|cache|clean|tear ?down|stop|comment|report|annotate|collect|dump|print|show|download|check ?out|set ?up|log ?in|log ?out|push|merge|auto ?merge|cleanup|notification)s?\b'
  - '^complete (?:job|runner)$'
  - '^run [\w .]+/[\w ./]*(?:upload|download|cache|checkout|setup|login|deploy|publish|release|pages|comment|report|slack|codecov|coveralls)[\w ./]*@'
  - '^run (?:echo|cat|ls|rm|df|docker (?:push|logs|compose (?:down|logs))|(?:npm|cargo) publish|twine upload|coverage (?:xml|html|combine))\b'
  - '\b(?:notifications?|notify|slack|codecov|coveralls|clean ?up|summary|artifacts?|badges?|upload|deploy|deployment|publish)$|^(?:generate )?(?:test|coverage) (?:reports?|results|summary)$'
  # Jobs that only sum up the others.
  - '^(?:all (?:green|good|done)|(?:all )?(?:ci|checks?|jobs|required(?: checks)?) (?:ok|pass(?:ed)?|success|succeeded|green|gate|status|complete|done)|conclusion|gate|ci gate)$'

# Workflows and checks that look at the pull request, not at its code. They are no sign that CI has started.
bookkeeping:
  - '\b(?:dco|cla|easycla|cla assistant|sign ?off|wip|triage|stale|welcome|greetings?|mergify|mergeable|auto ?merge|whyred)\b'
  - '\b(?:auto ?)?(?:label(?:l?er|s|l?ing)?|assign(?:er|ees?)?)\b'
  - '\b(?:pr|pull request) (?:title|size|description)\b|\bsemantic (?:pr|pull request)\b|\brelease drafter\b'

# Whatever else its name says, this is work: "Build and upload", "cache-tests", "Test the upload".
work:
  - '^(?:run )?(?:test|lint|build|verify|validate)s?\b(?: (?:and|&|the|that)\b| (?:upload|deploy|publish|notif|clean|label))'
  - '(?:\band|&|,) (?:run )?(?:test|lint|build|check|verify)'
  - '\b(?:tests?|lint|e2e|dry run)$|^(?:release|deploy|cache|publish) (?:build|check)$'
