# The nature of a failure, from its log alone. Is it deterministic or intermittent? Was the project's code running?
# A rule's category decides most of it; the lists hold the exceptions. Patterns are Python's, and match anywhere.

rules:
  # Beside the rules that blame `infra`, and those of the categories network, runner, resource and timeout.
  intermittent: [git-push-rejected, gpu-out-of-memory, nccl-error, nccl-timeout, rocm-gpu-hang]
  # Beside the rules that blame `change`.
  deterministic: [crashed]
  # These also come when the world changes around a project, so the log cannot tell their kind.
  either:
    [account-lacks-permission, apt-missing, browser-missing, certificate-rejected, command-missing, connection-refused,
     credentials-rejected, feature-not-enabled, gnu-tool-missing, host-not-found, image-not-found, lfs-quota,
     md5sum-missing, nix-hash-mismatch, publish-refused, python-externally-managed, request-forbidden, shasum-missing,
     simulator-missing, storage-quota, system-library-missing, token-lacks-permission, toolchain-too-old, url-not-found,
     vulnerable-dependency]
  # What only the machine can print. It counts as setting up wherever it appears, even inside a test.
  machine:
    [action-download-failed, android-device-lost, apt-missing, compiler-cache-down, cuda-bad-machine, disk-image-busy,
     docker-sidecar-down, installer-busy, md5sum-missing, package-lock-held, rocm-no-gpu, rocm-out-of-resources,
     runner-files-unusable, runner-hook-failed, runner-pod-failed, shasum-missing, simulator-not-started,
     workspace-not-cleaned]
  # GitHub's word that no step ran.
  before_any_step: [runner-billing, runner-image-retired, runner-not-acquired]
  # Beside the rules of the category network, these say that a service outside the job failed.
  service: [action-download-failed, compiler-cache-down, runner-not-acquired]
  # These come of the code or of what it built, also in a step that only installs.
  from_code: [artifact-missing, lockfile-stale, module-missing, python-import-failed, service-unhealthy]
  # These judge the pull request as a whole, so any change reaches them.
  policy: [pull-request-policy]
  # Something is missing that a failed download may have left out.
  missing: [command-missing, file-missing]
  # This is the machine's only in a step that plainly runs Docker.
  needs_docker: [docker-daemon-down]
  # The build of an image, whose line quotes the instruction that failed.
  image_build: [docker-build-failed]
  # These say what the job was doing, in whatever script they match. A summary speaks for the lines below it.
  install:
    [apt-index-stale, apt-key-rejected, environment-not-installed, mirror-out-of-sync, npm-conflict, npm-crashed,
     package-not-found, pip-conflict, pip-index-unreachable, pip-no-version]
  pull: [image-not-found, layer-cut-short]
  setup: [emulator-not-started]
  download: [download-cut-short, git-transfer-failed, remote-cache-failed, service-retired]
  transfer: [git-push-rejected, lfs-quota, storage-quota, timestamp-server-down]

# Services that answer from several hosts, so that one outage shows at any of them. A pattern matches a whole host.
services:
  PyPI: '(?:.+\.)?(?:pypi|pythonhosted)\.org'
  npm: 'registry\.(?:npmjs|yarnpkg)\.(?:org|com)'
  Docker Hub: '(?:.+\.)?docker\.io|production\.\w+\.docker\.com'
  Maven Central: 'repo1?\.maven\.(?:apache\.)?org'
  Cargo: '(?:.+\.)?crates\.io'
  Go modules: '(?:proxy|sum)\.golang\.org'

wording:
  # A server, or the way to it, failed.
  outage:
    - '(?i:\b(?:request|connect(?:ion)?|read|download|handshake|socket|network|gateway)\b.{0,40}(?<![\w./-])time(?:d |-)?out(?![\w/@=:-]))'
    - '(?i:connect(?:ion)?_?(?:timed_?out|reset)|temporarily|try again (?:later|in)|too many requests|rate.limit(?:ed| exceeded| reached))'
    - '(?i:socket hang up|(?:service|server|remote|registry|upstream) (?:is )?(?:currently )?unavailable|bad gateway|early EOF)'
    - '(?i:connection (?:was |unexpectedly )?(?:reset|closed|aborted|lost|interrupted)|closed (?:the )?connection|did(?: not|n.t) respond)'
    - '(?i:network (?:error|failure)|(?:internal |^)server error|^(?:\w*Error: )?(?:aborted|fetch failed|terminated)$|error decoding response body)'
    - '(?i:\b(?:HTTP|status|code|error|respon[sd]\w*|returned)\W.{0,20}(?<![\w.:/-])(?:5[02]\d|429)(?![\w.-]?\w))'
    - 'https://\S+ .{0,80}(?<![\w.:/-])50[234](?![\w.-]?\w| [kM]i?B)'
  # Beside an outage.
  intermittent:
    - '(?i:(?<![\w./''`-])(?:timed? ?out|unavailable|EOF)(?![\w/@''`-])|temporary (?:error|failure)|try again\b|connection was)'
    - '(?i:internal error|resource busy|text file busy|used by another process|(?:i/o|input/output) error|rate.limit\b)'
  # A test that ran out of time, or lost a race.
  intermittent_test:
    - '(?i:\btimed[ -]?out\b|\btime-?out (?:of |>|exceeded|expired|after|waiting|in \d|\d)|exceeded (?:the )?time-?out|deadline exceeded|\*\*\*Timeout)'
    - 'Timeout(?:Error|Exception|Expired)|TimedOutException|Timeout::Error|DATA RACE|race detected|[Dd]eadlock|database is locked'
    - 'StaleElementReference|EBUSY|ETXTBSY|EADDRINUSE|Address already in use|used by another process'
  refused:
    - '(?i:unauthori[sz]ed|forbidden|(?<![\w./-])(?:authentication|credentials|expired|quota)(?![\w/-])|token\b.{0,40}\b(?:invalid|required))'
    - '(?i:Not Found - PUT|(?:Commit|Report) creating failed|\b(?:HTTP|status|code|error|respon[sd]\w*|returned)\W.{0,20}(?<![\w.:/-])E?40[13]\b)'
  gone:
    - '(?i:(?<![\w.:/-])E?4(?:04|10)\b|resolve (?:host|artifact|dependenc)|manifest unknown|not (?:be )?signed)'
    - '(?i:\bsignatures?\b(?! of| for)|\bcertificate\b|no available releases)'
  # An answer that no re-run changes, or that a bad request can get too.
  final: ['(?i:(?<![\w.:/-])40\d\b|not found|no such|invalid|not exist)']
  callers_fault: ['(?i:\b500\b|server error)']
  # The words around an error that say that something was being fetched, and the address that it was fetched from.
  fetching:
    - '(?i:\b(?:download|fetch|pull(?![_ -]?request)|clon(?:e|ing)|retriev|upload|transfer|registry|mirror))'
    - '(?i:resolve (?:host|artifact|dependenc|source)|\b(?:GET|HEAD) .?https:|\brequest (?:to|for)\b)'
  address: ['\w://|\w\.(?:com|io|org|net|dev)\b']
  # A host's name, where the words before it show that it is one. The match is the name alone.
  host:
    - '(?:(?<=://)|(?<=\*@)|(?<=host=.)|(?<=host: )|(?<=lookup )|(?<=onnect to )|(?<=onnection to )|(?<=EAI_AGAIN )|(?<=tcp ))(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w@-])'
  link_to_docs: ['(?i:\b(?:see|visit|read|learn|more|info(?:rmation)?|help)\b.{0,60}://\S+|(?<!\S)\S+/docs?/\S*)']
  # How installers and build tools, and no project's code, say that they could not fetch something.
  installer_failed:
    - '^npm (?:error|ERR!) (?:code E(?!LIFE|NOENT)|network|\d{3} )|ERR_PNPM_(?:META_)?FETCH|^error (?:An unexpected error occurred: "|Error: )https:|^➤ YN0001'
    - '^error: failed to (?:download|get `|query replaced|load source|fetch)|^(?:warning: )?spurious network error|^ *(?:failed to download from|download of \S+ failed)'
    - '^go: \S+@|^\S+\.go:\d+:\d+: .*(?:Get|reading|read) "?https://|^ERROR: Could not install packages|^ *× Failed to (?:download|fetch)'
    - 'Could not (?:transfer artifact|resolve all (?:files|dependencies|artifacts))|Could not (?:GET|HEAD) ''http|^Gem::RemoteFetcher|Bundler::(?:HTTPError|Fetcher)'
    - '^[EW]: Failed to fetch|^fatal: unable to access|^remote: |^ssh: connect to host git|CondaHTTPError|error NU1301'
    - '^(?:docker: )?Error response from daemon|^toomanyrequests|^(?:#\d+ ERROR|ERROR: (?:failed to build: )?failed to solve): (?!process )'
  # The job's own servers and the project's own deployments. A name with no dot is a container's.
  own_host:
    - '\b(?:localhost|(?:127|0)\.0\.0\.[01])\b(?!:53\b|:\d+->127\.0\.0\.53)|\[?::1\b|(?:http|https|wss?|tcp)://(?:[\w*-]+|[\w.-]+\.(?:local|internal|svc|test))(?::\d+)?(?![\w.@:*-])'
    - '(?:EAI_AGAIN|resolve host:|lookup|host name) "?[\w-]+(?![\w.-])|(?:TIMEDOUT |tcp |->|://|to )(?:10|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.[\d.]+(?![\d.]|:\d+->|:53\b)|to host \*\*\*'
    - '://[\w.-]*\b(?:preview|staging|pr-?\d+)\b'
  # A kind of error that a mistake in a program raises, unless it is about an answer from afar.
  bug:
    - '\b(?:Assertion(?:Failed)?|Attribute|Index|Key|Name|NoMethod|NotImplemented|Range|Recursion|Reference|Syntax|Indentation|Type|UnboundLocal|Value|ZeroDivision|Argument)Error\b'
    - '\b(?:NullPointer|NullReference|ClassCast|\w*OutOf(?:Bounds|Range))Exception\b|[Aa]ssertion\b.{0,200}failed'
    - 'index out of (?:range|bounds)|nil pointer dereference|out of bounds memory|[Ss]tack ?[Oo]verflow'
  bad_answer: ['(?i:fetch failed|failed to fetch|: terminated|\bJSON\b|https?://)']
  failed_test: ['\bFAIL(?:ED)?\b']
  # The code asks for something, or what the job built is refused.
  from_code: ['provides package|cannot find package|there is no package called|(?i:\bimport(?:s|ed|ing)?\b)|cannot publish over']
  about_a_gpu: ['(?i:(?<![a-z])(?:gpus?|devices?|hip|rocm|cuda|hsa)(?![a-z]))']
  # The next pattern is slow, so it is tried only where this one matches.
  about_a_secret: ['(?i:token|secret|password|credential|key|by integration|eneedauth)']
  lacks_secret:
    - '(?i:(?:token|secret|password|credentials?|api.?key|private.key|_KEY)\W{0,3}(?:\w+ ){0,4}(?:required|missing|not (?:set|found|provided|defined|supplied)|empty|unset|could not be loaded))'
    - '(?i:\b(?:not supplied|missing|no|not load|to locate|must provide|requires?)\W{1,3}(?:[\w-]+ ){0,3}[\w-]*(?:token|secret|password|credentials?|api.?key|private.key|_KEY)\b(?! (?!found|provided|specified|given|set|was|were|is|for|in|to|from|because)\w))'
    - 'not accessible by integration|ENEEDAUTH|ACTIONS_ID_TOKEN_REQUEST|(?i:check|set|provide)\b.{0,120}\b[A-Z]+_(?:TOKEN|API_KEY)\b'
    - '(?i:keystore (?:file .{0,200}not found|password was incorrect)|SigningConfig \S+ is missing|Failed to read key \S* ?from store|no configured signatory)'
  parsers_token: ['(?i:(?:unexpected|expected|invalid|next|closing) token|missing token\W*$|token '')']
  # An installer ran a script of the project's, or compiled something.
  ran_code:
    - '^(?:> \S+ |\S* ?)(?:(?:pre|post)?install|prepare|prepack|prepublish\w*)(?:\$ .*|: .*)?$|^\$ \S'
    - 'npm (?:error|ERR!) command (?:sh|C:)|ELIFECYCLE|error Command failed|couldn''t be built successfully'
    - 'did not run successfully|subprocess-exited-with-error|Failed (?:to )?build|[Bb]uild backend|setup\.py'
    - 'handling the \S+ event|custom build command|\.gemspec|script from \S+ exited|Podfile` file|hook of'
    - '^Generating (?:optimized )?autoload files\n.|Generating synthetic localizations|\(Code\.LoadError\)|\bconanfile\.py'
    - 'current project could not be installed|Execution failed for task|Constraint check failed'
    - '^ +(?:at |File ")(?!.*(?:node_modules|-packages|/_actions/|/_temp/|venv/)).*/(?:_?work|__w)/'
  built_a_dependency:
    - '^ *(?:Downloading|Using cached) \S+\.tar\.gz|^npm (?:error|ERR!) path \S+node_modules|^error \S{1,300}node_modules\S{1,300} Command failed'
  built_the_project: ['^ *(?:Obtaining|Processing) (?:file:|[/.])|file://|^npm (?:error|ERR!) path (?!.*node_modules)']
  failed_instruction: ['process "/bin/\w*sh(?: -\w+(?: pipefail)?)* (.*)" did not complete']
  # A command or an action that runs the project's code, or that asks the project's own servers.
  runs_the_project:
    - '(?i:(?<![a-z])(?:py|vi|c|unit|nex|go)?tests?(?![a-z])|e2e|cypress|playwright|smoke|health|readyz|wait-(?:on|for)|links?\b|lychee|lighthouse)|[a-z]Tests?\b'
    - '\b(?:python[\d.]*|node|ruby|php|java|deno|npm|yarn|pnpm|bun|docker|dotnet|go|cargo) (?:run |start|-m |-jar |\S+\.\w+)|^Run \./'
    - 'compose.* up\b|\bdeploy *&& *\S|curl .*(?:-X ?P| -[dF] |--data)'
  passed_test: ['\bPASSED\b|\b[1-9]\d* passed']
  # For `whyred explain`, which has no diff: a host that is someone else's, and signs that it is not.
  public_host: ['(?:https?://|host=.)[\w.-]+\.[a-z]{2,}\b']
  private_host: ['(?://|host=.)[\w.-]*(?:-proxy|proxy-|artifactory|nexus|verdaccio|\b(?:corp|intra(?:net)?|internal|private|lan)\b)']
  staged:
    - '(?://|host=.)[\w.-]*(?:example|invalid|fake|mock)|(?i:mock|\bresponses\.|\brespx|\bnock\b|httpretty|monkeypatch|side_effect)'
  about_outages: ['(?i:retr(?:y|ies|ied)|back_?off|rate_?limit|throttl|(?<![a-z])times?_?out|unavailable|offline|outage|error|(?<!\d)(?:429|50\d|5xx)(?!\d))']
  # A script's word that the tool which it ran has failed.
  tool_failed: ['^\W*(?:cargo|npm|pnpm|yarn|pip|uv|go|mvn|gradle|docker|git|curl|wget|bundle|apt-get)(?: [\w-]+)? failed\b']
  # A step that gets what another job made from the change.
  fetches_a_build: ['download-artifact@|gh run download']
