# Missing commands and files, permissions, credentials, git and publishing.
rules:
  - id: md5sum-missing
    title: "`md5sum` is not installed"
    category: config
    blame: change
    match: "md5sum: (?:command )?not found|command not found: md5sum|'md5sum' is not recognized"
    advice: Use `md5 -r` on macOS and `Get-FileHash -Algorithm MD5` on Windows, or `hashFiles()` for a cache key. Inside `$(...)` it silently gives an empty string.
    examples:
      match: ["key.sh: line 2: md5sum: command not found", "'md5sum' is not recognized as an internal or external command,"]

  - id: shasum-missing
    title: A SHA checksum command is not installed
    category: config
    blame: change
    match: "sha\\d*sum: (?:command )?not found|command not found: sha\\d*sum|'sha\\d*sum' is not recognized"
    advice: Use `shasum -a 256` on macOS, `sha256sum` on Linux and in Git Bash, and `Get-FileHash` in PowerShell.
    examples:
      match: ["sum.sh: line 1: sha256sum: command not found", "sum.sh: line 1: shasum: command not found"]

  - id: gnu-tool-missing
    title: A GNU command or option is missing
    category: config
    blame: change
    match:
      - '\b(?:timeout|nproc|tac|realpath|lscpu): command not found'
      - '^(?:sed|grep|date|readlink|stat|cp|xargs|du|base64): (?:illegal|invalid) option --|^sed: 1: ".*": '
    advice: macOS has the BSD tools. Install the GNU ones (`brew install coreutils gnu-sed grep`), or use a portable form.
    examples:
      match: ["run.sh: line 3: nproc: command not found", "date: illegal option -- d"]

  - id: apt-missing
    split_from: gnu-tool-missing
    title: This system has no apt
    category: config
    blame: change
    match: '\bapt-get: command not found'
    advice: Only Debian and Ubuntu have it. Run the step there alone, or use this system's package manager.
    examples:
      match: ["sudo: apt-get: command not found"]

  - id: command-missing
    title: A command is not installed
    category: config
    blame: change
    match:
      - ': [Cc]ommand not found|^\S+: (?:line )?\d+: (?:exec: )?\S+: not found$|^(?:/bin/)?sh: \S+: not found$'
      - 'is not recognized as (?:an internal or external command|(?:a|the) name of a cmdlet)'
      - 'executable file not found in [$%]PATH|Unable to locate executable file: |spawn \S+ ENOENT|env: .?[\w.-]+.?: No such file'
      - '^make(?:\[\d+\])?: [\w.+-]+: No such file or directory|^error: no such (?:sub)?command: |Failed to spawn: `|Cannot run program "'
    advice: Install it in an earlier step, or check its spelling and PATH.
    examples:
      match:
        - "run.sh: line 1: pnpm: command not found"
        - "sh: 1: jest: not found"
        - "The term 'make' is not recognized as a name of a cmdlet, function, script file, or executable program."

  - id: browser-missing
    title: The tests' browser is not installed
    category: config
    blame: change
    match: "browserType\\.launch\\w*: Executable doesn't exist|Error: Could not find Chrom\\w+ \\(|Cypress binary is missing"
    advice: Install it in an earlier step, with the `install` command of the tool that drives it.
    examples:
      match: ["Error: browserType.launch: Executable doesn't exist at /opt/browsers/chrome"]

  - id: script-mistake
    title: A script has a mistake
    category: config
    blame: change
    match:
      - 'syntax error near unexpected token|[Ss]yntax error: (?:unexpected end of file|".*" unexpected)|unexpected EOF while looking for matching'
      - ': unbound variable|: [Bb]ad substitution|: bad interpreter|: ambiguous redirect|^ParserError: |[Ee]xec format error'
      - "Missing script: |^error Command \".*\" not found|No rule to make target|No targets specified and no makefile|Task '.*' not found in"
      - 'unrecognized arguments: |^(?i:error): (?:unknown|unrecognized|unexpected|no such) (?:option|flag|argument|command)|^Unknown argument|invalid choice: |^flag provided but not defined'
    advice: Fix the script or the step that calls it.
    examples:
      match: ["run.sh: line 9: TOKEN: unbound variable", 'npm error Missing script: "lint"']

  - id: file-missing
    title: A file or folder does not exist
    category: config
    blame: change
    match:
      - '^\S+: (?:line \d+: |cannot (?:stat|access|open) |can.t open file ).*No such file or directory'
      - 'ENOENT: no such file or directory|^FileNotFoundError: |Could not open requirements file|Cannot find path .* because it does not exist'
      - 'No files were found with the provided path.*uploaded\.$|error MSB100[39]|could not find `Cargo\.toml`|there is no POM in this directory'
      - 'failed to (?:read dockerfile|calculate checksum of ref)|ERROR: file or directory not found'
      - 'No test report files were found|Error: No (?:test results|coverage reports) found|Path does not exist: \S+\.sarif'
    unless: ["##[warning]No files were found"]
    advice: Check the path and the step's working directory, and that the file is committed or made by an earlier step.
    examples:
      match: ["run.sh: line 2: ./build.sh: No such file or directory", "Error: ENOENT: no such file or directory, open 'a.json'"]

  - id: permission-denied
    title: A file permission is missing
    category: config
    blame: change
    match: ': Permission denied$|EACCES: permission denied|\[Errno 13\] Permission denied|are you root\?'
    advice: Make a script executable with `git update-index --chmod=+x FILE`; otherwise check who owns the path, and whether the command needs `sudo`.
    examples:
      match: ["run.sh: line 1: ./gradlew: Permission denied"]

  - id: git-dubious-ownership
    split_from: permission-denied
    title: Git does not trust a checkout that another user owns
    category: config
    blame: change
    contains: detected dubious ownership
    advice: Run `git config --global --add safe.directory "$GITHUB_WORKSPACE"` first.
    examples:
      match: ["fatal: detected dubious ownership in repository at '/__w/app/app'"]

  - id: token-lacks-permission
    title: The token may not do this
    category: config
    blame: change
    match:
      - 'Resource not accessible by (?:integration|personal access token)|Permission to \S+ denied to|Write access to repository not granted'
      - 'refusing to allow an? \w+ App to create or update|GitHub Actions is not permitted to|ACTIONS_ID_TOKEN_REQUEST_(?:URL|TOKEN) env'
      - 'denied: (?:installation not allowed|permission_denied)'
    advice: Grant it under `permissions:` in the workflow. Pull requests from forks get a read-only token.
    examples:
      match: ["HttpError: Resource not accessible by integration"]

  - id: account-lacks-permission
    split_from: token-lacks-permission
    title: The account may not do this
    category: config
    blame: change
    match: 'denied: requested access|is not authorized to perform'
    advice: Check the name of the resource, which account the job is logged in as, and that account's rights.
    examples:
      match: ["denied: requested access to the resource is denied"]

  - id: credentials-rejected
    title: Credentials are missing or were refused
    category: config
    blame: change
    match:
      - 'Bad credentials|[Aa]uthentication failed for|could not read Username for|Permission denied \(publickey|Username and password required'
      - 'unauthorized: \w|ENEEDAUTH|no basic auth credentials|Credentials could not be loaded|Could not load credentials|Unable to locate credentials'
      - 'set the GH_TOKEN environment variable|(?i:(?:token|api key) (?:is |has )?(?:invalid|expired|required))|invalid-publisher'
      - '401\W{1,3}(?:Client Error: )?Unauthorized|(?:returned error|HTTP(?: [Ee]rror)?|[Ss]tatus(?: code)?|code E):? ?401\b'
    unless_match: 'auth\.docker\.io/token\?scope=repository%3Alibrary%2F\S+ 401 '
    advice: Check that the secret exists and has not expired. Pull requests from forks and Dependabot get no secrets.
    examples:
      match: ["fatal: could not read Username for 'https://github.com': terminal prompts disabled"]

  - id: request-forbidden
    title: A server refused the request (403)
    category: config
    blame: change
    match: '403\W{1,3}(?:Client Error: )?Forbidden|(?:returned error|HTTP(?: [Ee]rror)?|[Ss]tatus(?: code)?|success|code E):? ?403\b'
    unless: [rate limit]
    unless_match: 'https://(?:repo\.maven\.apache\.org|repo1\.maven\.org)/maven2.*(?:status code:? 403|403 Forbidden|response code: 403)'
    advice: Check the token's permissions. Retrying does not cure a 403.
    examples:
      match: ["Upload failed with status: 403"]
      no_match: ["HTTP Error 403: rate limit exceeded"]

  - id: feature-not-enabled
    title: A repository feature is switched off
    category: config
    blame: change
    match: 'Get Pages site failed|Ensure GitHub Pages has been enabled|Dependency review is not supported|(?:Advanced|Code) Security must be enabled|Code scanning is not enabled|due to environment protection rules'
    advice: Enable it in the repository's settings, or remove the step.
    examples:
      match: [Get Pages site failed. Please verify that the repository has Pages enabled]

  - id: artifact-missing
    title: An artifact is missing or already exists
    category: config
    blame: change
    contains: [Artifact not found for name, Unable to find any artifacts for the associated workflow, an artifact with this name already exists]
    advice: Check the job that uploads it. Each upload in a run needs its own name.
    examples:
      match: ["Unable to download artifact(s): Artifact not found for name: wheels"]

  - id: git-ref-missing
    title: A git reference does not exist
    category: config
    blame: change
    match:
      - "fatal: (?:couldn't find remote ref|ambiguous argument|bad (?:object|revision)|[Nn]ot a (?:git repository|valid object)|[Ii]nvalid (?:reference|revision range)|reference is not a tree|No url found for submodule|Remote branch|No names found|repository '.*' not found|.*: no merge base)"
      - 'upload-pack: not our ref|did not match any file\(s\) known to git|A branch or tag with the name .* could not be found'
    advice: "Check the name, and that it was pushed. History needs `fetch-depth: 0` in the checkout step."
    examples:
      match: ["fatal: couldn't find remote ref refs/heads/gone"]

  - id: git-push-rejected
    title: A push was rejected
    match: '! \[(?:remote )?rejected\]|remote: error: GH0\d\d'
    unless: [(Internal Server Error), fatal error in commit_refs]
    advice: The branch moved or is protected. Rebase before pushing, or push to another branch.
    examples:
      match: [" ! [rejected]        main -> main (non-fast-forward)"]

  - id: git-work-tree
    title: Git cannot go on with this work tree
    category: config
    blame: change
    match: '^CONFLICT \(|error: cannot (?:rebase|pull with rebase)|local changes to the following files would be|not yet committed into git'
    advice: Resolve the conflict, or commit or discard the changes that earlier steps made.
    examples:
      match: ["CONFLICT (content): Merge conflict in README.md"]

  - id: git-identity-missing
    split_from: git-work-tree
    title: Git has no name to commit under
    category: config
    blame: change
    contains: Author identity unknown
    advice: Set `user.name` and `user.email` with `git config` before committing.
    examples:
      match: [Author identity unknown]

  - id: publish-refused
    title: The registry refused the package
    category: config
    blame: change
    match:
      - 'cannot publish over the previously published|Not Found - PUT |(?:crate )?version `.*` is already uploaded|crate \S+ already exists on'
      - '400 (?:Bad Request.*)?File already exists|413\W{1,3}(?:Payload|Request Entity) Too Large|fatal: tag .* already exists'
    advice: Check that the version is new, the package's size, and that the token is valid. A registry may answer 404 when it is not.
    examples:
      match: ["npm error 404 Not Found - PUT https://registry.example.com/widget - Not found"]

  - id: docker-build-failed
    title: A step of the Docker build failed
    role: summary
    match: 'process ".*" did not complete successfully|^The command .* returned a non-zero code'
    advice: Read that step's output above this line.
    examples:
      match: ['ERROR: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 2']

  - id: docker-invalid
    title: A Dockerfile or image name is invalid
    category: config
    blame: change
    match: 'dockerfile parse error|invalid reference format|repository name (?:\S+ )?must be lowercase'
    advice: Fix the Dockerfile or the tag. An empty variable often leaves a tag incomplete.
    examples:
      match: ['ERROR: invalid tag "app:": invalid reference format']

  - id: terraform-failed
    title: Terraform reported an error
    category: config
    match: '^│ Error: '
    unless: [please try again later, Error while installing, could not connect to registry]  # the registry's trouble, which other rules report
    advice: Run `terraform validate` and `terraform plan` locally.
    examples:
      match: ["│ Error: Unsupported argument"]
