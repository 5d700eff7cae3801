# Where a log prints the versions that its job ran with. Patterns are valid for both Python and RE2, and match
# from the start of a line that has lost its prefixes. <name> and <version> stand for the groups below.
#
# An ecosystem's key is stored with its packages' names, so it must not change. The likeliest leads come first.
#   side_by_side  several versions of one package can be in use at once; otherwise the last one installed counts
#   fold_names    letter case, "-", "_" and "." do not tell names apart
#   per_commit    a version that marks a build of the project's own, or of a branch
# A line:
#   match   its pattern
#   each    a pattern for each package of a line that lists several
#   under   a heading; `match` is then for the lines right below it, some of which may have no version
#   name    a fixed name
#   means   `built` for a package that was built here, which is the project's own unless it was also `fetched`
groups:
  name: '@?\w[\w.+/~-]{0,120}'
  version: '\d[\w.+!:~-]{0,60}'

ecosystems:
  toolchain:
    side_by_side: true
    lines:
      # No error holds these names. A bare "go" or "node" would seem to be mentioned by many.
      - {name: Python runtime, match: 'Successfully set ?up CPython \(<version>\)'}
      - {name: Node.js runtime, match: 'node: v<version>$'}
      - {name: Go toolchain, match: 'go version go<version> \w+/\w+$'}
      - {name: Rust toolchain, match: '(?:  \S+ (?:installed|updated|unchanged) - )?rustc <version> \(\w+ \d'}

  python:
    fold_names: true
    per_commit: &hash '\+.*[0-9a-f]{7}|[-.]g?(?:[a-f][0-9a-f]{6}|[0-9]{1,6}[a-f][0-9a-f]{3,})[0-9a-f]*$'
    lines:
      # pip
      - {match: ' *(?:INFO:\w+:)?Successfully installed \S+-\d.*', each: ' <name>-<version>'}
      - match: ' *Requirement already (?:satisfied|up-to-date): (?P<name>\w[\w.-]{0,120})[^\w.-].* \(<version>\)$'
      - {match: '<name>==<version>$'}
      - under: 'Package +Version(?: +(?:Editable project location|Location|Build|Installer))*$'
        match: '-+(?: -+)+$|<name> +<version>(?: +\d\w*)?$|\S+ +\S+ +(?:/|[A-Za-z]:\\).*'
      - {match: ' *(?:Created wheel|Building editable|Running setup\.py develop) for <name>', means: built}
      - {match: 'Processing (?:\./|\.\\|\S{0,200}\bdist[/\\])(?:\S{0,200}[/\\])?(?P<name>\w[\w.]{0,120})-\d', means: built}
      - {match: 'Collecting (?P<name>\w[\w.-]{0,120})', means: fetched}
      # uv
      - {match: ' [+~] <name>==<version>$'}
      - {match: ' [+~] <name>(?:==\S+ \(from| @) file:', means: built}
      # Poetry
      - match: '  [-•] (?:Installing|Updating|Downgrading) <name> \((?:\S+ -> )?<version>\)'
      - {match: 'Installing the current project: <name>', means: built}

  conda:
    fold_names: true
    per_commit: *hash
    lines:
      - match: '  <name> +\S+::[\w.-]+-(?P<version>\d[\w.+!]{0,60})-\w+$'
      - match: '  <name> +\S+ --> (?:\S+::[\w.-]+-)?(?P<version>\d[\w.+!]{0,60})-\w+$'
      - {match: '  \+ <name> +<version> +[\w.]+ +[a-z]\S*(?: +\S+(?: ?[kMG]?B)?)?$'}  # mamba
      - under: '(?:# |  )?(?:Name|Package) +Version +Build +(?:Channel|Size +Kind +Source)$'
        match: '[─-]+$|(?:  )?<name> +<version> +[\w.<>]+(?: +\S.*)?$'

  npm:
    side_by_side: true
    per_commit: *hash
    lines:
      # The trees of `npm ls`, `yarn list` and `yarn add`. After an arrow comes a folder of the project's.
      - match: '[ |│]*(?:[├└]─[─┬]?|[+`]--) <name>@(?:npm:)?(?P<version>\d+\.\d+\.\d[\w.+-]{0,60})(?: (?:deduped|overridden|extraneous|invalid.*))?$'
      - {match: '(?:npm (?:warn|WARN)|.{1,3}WARN.{1,3}) deprecated <name>@<version>:'}
      - {match: 'npm (?:warn|WARN) exec .* will be installed: <name>@<version>$'}
      - {match: 'npm http (?:fetch GET 200|cache) \S*?//[^/\s]+/(?P<name>(?:@[\w.-]+/)?[\w.-]+)/-/[\w.-]*?-(?P<version>\d+\.\d+\.\d[\w.+-]{0,60})\.tgz'}
      - {match: '(?:add|change) <name> (?:\S+ => )?(?P<version>\d+\.\d+\.\d[\w.+-]{0,60})$'}
      - {match: '\+ <name>@<version>$'}  # npm 6, Bun
      - {match: 'npm notice name: +<name>$', means: built}  # `npm publish` ends with the same line
      # pnpm
      - under: '(?:dev|optional|peer)?[dD]ependencies:$'
        match: '(?:\+ |[ │]*[├└]─[─┬] )?<name> <version>(?: \(.*| peer| deprecated)?$|[-+] \S+ \S.*|\S+ link:.*'
      # Yarn
      - {match: 'warning (?:\S+ > )*<name>@(?P<version>\d+\.\d+\.\d[\w.+-]{0,60}): [A-Z]'}
      - match: '(?:➤ )?YN00(?:07|13|85): (?:│ )?(?:\+ )?\S+@npm:\d.*'
        each: ' <name>@npm:<version>'

  cargo:
    side_by_side: true
    per_commit: *hash
    lines:
      # A crate of the workspace is followed by its folder.
      - match: ' +(?:Compiling|Checking|Downloaded|Downloading|Adding|Installing|Fresh) <name> v<version>(?: \((?:https?:|registry|available|latest|requires).*)?$'
      - match: ' +(?:Updating|Downgrading) <name> v\S+ -> v<version>'

  go:
    side_by_side: true
    lines:
      - match: 'go: (?:downloading|added|upgraded|downgraded) <name> (?:v\S+ => )?(?P<version>v\d[\w.+-]{0,60})$'

  action:
    lines:
      - match: "Download action repository '(?P<name>[\\w./-]{1,120}@[\\w./+-]{1,80})' \\(SHA:(?P<version>[0-9a-f]{7})"
      - under: "(?:##\\[group\\])?Download immutable action package '(?P<name>[\\w./-]{1,120}@[\\w./+-]{1,80})'$"
        match: '(?:Version|Digest): \S+$|Source commit SHA: (?P<version>[0-9a-f]{7})'

  image:
    lines:
      - name: runner image
        under: '(?:Image|Environment): (?P<variant>(?:ubuntu|windows|macos)[\w.-]{0,40})$'
        match: 'Version: <version>$'

  apt:
    lines:
      - match: '(?:Setting up|Unpacking) <name>(?::\w+)? \(<version>\)(?: over \(\S+\))? \.\.\.$'
      - match: '<name> is already the newest version \(<version>\)\.$'
