# The jobs that are run. Each has:
#   language   a key of languages.yml
#   needs      the programs that must be on PATH
#   steps      the job's commands
#   share      its weight in the number of cases; slow tools have little
#   faults     the language's faults that it must report. `value`, a wrong result, means that it runs tests
#   masks      other steps, each with a fault on base that keeps them from reaching a bug
#   scenarios  those of scenarios.py that apply beside the usual ones
#   installer  a key of installers.py. With no `faults`, the cases are about the dependency and its index
#   warm_up    whether to throw the first run away, because it downloads plugins
#   clean_up   a command to run after the last case
#   files      more files for the project

pytest:
  language: python
  needs: [pytest, flake8]
  steps: [pytest]
  share: 30
  faults: [value, symbol, type, syntax, import, raise, overflow]
  masks:
    - {steps: [flake8 --select F, pytest], fault: unused}
    - {steps: [pytest -x], fault: value}
    - {steps: [pytest -q], fault: syntax}
  scenarios: [memory, coverage, script_crashes]

unittest:
  language: unittest
  needs: [python]
  steps: [python -m unittest]
  share: 16
  faults: [value, symbol, type, syntax, import, raise, overflow]
  masks: [{steps: [python -m unittest --failfast], fault: raise}]
  scenarios: [memory, script_crashes]

mypy:
  language: python
  needs: [mypy]
  steps: [mypy $package]
  share: 8
  faults: [symbol, type, import]

flake8:
  language: python
  needs: [flake8]
  steps: [flake8 --max-line-length 120]
  share: 8
  faults: [symbol, unused, syntax]

ruff:
  language: python
  needs: [ruff]
  steps: [ruff check --select F]
  share: 8
  faults: [symbol, unused, import]

tsc:
  language: typescript
  needs: [tsc]
  steps: [tsc]
  share: 8
  faults: [symbol, type, unused]

eslint:
  language: javascript
  needs: [eslint]
  steps: [eslint src]
  share: 7
  faults: [symbol, unused, syntax]
  files:
    eslint.config.js: |
      module.exports = [
        { languageOptions: { sourceType: "commonjs" }, rules: { "no-undef": "error", "no-unused-vars": "error" } },
      ];

vitest:
  language: typescript
  needs: [vitest, tsc]
  steps: [vitest run]
  share: 10
  faults: [value, symbol, raise, overflow]
  masks: [{steps: [tsc, vitest run], fault: type}]

jest:
  language: javascript
  needs: [jest]
  steps: [jest --runInBand]
  share: 7
  faults: [value, symbol, type, import, raise]
  files:
    jest.config.js: "module.exports = { transform: {} };\n"

go:
  language: go
  needs: [go]
  steps: [go test ./...]
  share: 12
  faults: [value, symbol, type, unused, raise]
  masks: [{steps: [go build ./..., go test ./...], fault: symbol}]
  scenarios: [memory]

rspec:
  language: ruby
  needs: [rspec]
  steps: [rspec]
  share: 16
  faults: [value, symbol, type, syntax, import, raise]
  masks: [{steps: [rspec --fail-fast], fault: value}]
  scenarios: [memory]

cargo:
  language: rust
  needs: [cargo]
  steps: [cargo test]
  share: 12
  faults: [value, symbol, type, raise, overflow]
  masks: [{steps: [cargo test], fault: type}]
  scenarios: [memory]

gcc:
  language: c
  needs: [gcc]
  steps: [gcc -Wall -Werror -o $package src/*.c]
  share: 10
  faults: [symbol, type, unused, syntax, link]

javac:
  language: java
  needs: [javac]
  steps: [javac -d out src/main/java/$package/*.java]
  share: 7
  faults: [symbol, type, syntax]

maven:
  language: java
  needs: [mvn]
  steps: [mvn -B test]
  share: 5
  faults: [value, symbol, raise]
  installer: maven
  warm_up: true

gradle:
  language: java
  needs: [gradle]
  steps: [gradle test]
  share: 3
  faults: [value, symbol, raise]
  installer: gradle
  clean_up: gradle --stop

pip:
  language: unittest
  needs: [pip, python]
  steps: [pip install -r requirements.txt, python -m unittest]
  share: 16
  installer: pip
  scenarios: [bad_release, bug_beside_release, missing_dependency]

npm:
  language: node
  needs: [npm]
  steps: [npm install, npm test]
  share: 13
  installer: npm
  scenarios: [bad_release, bug_beside_release, missing_dependency]

go-index:
  language: go
  needs: [go]
  steps: [go mod download, go test ./...]
  share: 7
  installer: go

maven-index:
  language: java
  needs: [mvn]
  steps: [mvn -B compile]
  share: 4
  installer: maven
  warm_up: true

gradle-index:
  language: java
  needs: [gradle]
  steps: [gradle assemble --refresh-dependencies]
  share: 2
  installer: gradle
  clean_up: gradle --stop
