# The category of a cause that no rule knows, when no summary of its tool is near. In each table the first
# pattern that matches decides. These patterns are for Python's `re`.

# The cause's own words.
words:
  config: '(?i:environment variable|not authori[sz]ed|insufficient permissions)|\b[A-Z_]+_(?:TOKEN|KEY)\b|^\S+\.sh: line \d+: |^jq: |^No \w+file found'
  network: '(?i)(?:failed to|unable to|could(?: not|n.t)) (?:download|fetch|connect|establish)|\bHTTP\D{0,9}5\d\d\b|internal server error|while sending the request|network error|^\s*fatal: (?:remote error|unable to access)'

# Else the step's name, which is usually its command, in lower case.
commands:
  lint: '(?<!\bf)(?<!\bsp)lint|\bfmt\b|(?<!-output-)(?<!--)format\b|clippy|prettier|\bruff\b|flake8|mypy|pre-commit|rubocop|(?:\b|c|code|mis)spell|(?:dart|flutter) analyze|phpstan|psalm|pyright|\b(?:biome|black|knip|credo|vet)\b'
  test: '(?:\b|_|py|vi|c|unit)tests?\b|\b(?:jest|mocha|rspec|phpunit|tox|e2e|cypress|behave|make check)\b'
  dependency: '\b(?:pip3?|npm|pnpm|yarn|bun|bundle|composer|pod|apt-get|apt|brew|poetry|uv) (?:install|ci|sync)\b|\bgo (?:mod|get)\b|\baudit\b|cargo.deny'
  build: 'build|compile|assemble|\b(?:c?make|ninja|hugo|mkdocs|tsc)\b'
  config: 'publish|deploy|(?<!-)release|login|\bgh |\bgit '
