messages:
  - {match: '^\s*(?:Uncaught )?(?:[\w.$]*(?:Error|Exception)(?: \[\w+\])?|error|thrown): .*|^\s*expect\(.*'}
  - {match: "^\\s+[^\\s\\d>|'].*", weak: true}
locations:
  - {match: '^\s*(?:at|❯) (?:.*[ (])?(?P<file>[^\s()]+\.\w+):(?P<line>\d+):\d+\)?$'}
generic: ['expect\(|:$|…|^Error: [^:]*$|^thrown|[Ss]napshot|Values are not']
values: ['^\s*(?:(?:Expected|Received|Locator|Snapshot name|Error message)\b[\w ]*: .*|\S+ [!=]==? \S+$|[-+] *(?:[^\sERe+-]|E[^x]|R[^e]|e[^x]).*)']
values_end: '^\s*(?:at |❯ |>? *\d+ ?\||Call log:)'
source: '^\s*> *\d+ \|'
