extends: any
wraps: true
marks:
  - {match: '^=+ Test output for (?P<name>@*[\w~+.-]*//[^\s]*[^\s:])(?: \(.*\))?:$', means: detailed, detail: after}
  - {match: '^(?:FAIL|(?P<message>TIMEOUT)): (?P<name>@*[\w~+.-]*//\S+) \(', means: failed}
  - {match: '^(?P<name>@*[\w~+.-]*//\S*:\S+) +(?:\(.*\) +)?(?:FAILED|(?P<message>TIMEOUT)) in ', means: failed}
  - {match: '^(?P<name>@*[\w~+.-]*//\S*:\S+) +(?:\(.*\) +)?FLAKY, failed in ', means: flaky}
detail_ends: '^={80}$'
reproduce: ['bazel test {name}']
