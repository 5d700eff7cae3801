# One tool's way to word a line. Each role here is a kind of line in ../wording.yml, and the line ranks as that
# kind does. An `error` or a `heading` also gives its title and advice to a cause that no other rule knows.
rules:
  - id: ruby-exception
    title: A Ruby program raised an exception
    role: error
    match: '^\S+\.rb:\d+:in .*\(\S*Error\)$'
    advice: The line names the place. The lines below it show the calls that led there.
    examples:
      match: ["pack.rb:3:in `fetch': key not found: :name (KeyError)"]

  - id: perl-died
    title: A Perl script reported an error
    role: error
    match: ' at \S+\.p[lm] line \d+'
    advice: The message ends with the script and line that reported it.
    examples:
      match: [no manifest at tools/pack.pl line 12.]

  - id: elixir-exception
    title: An Elixir program raised an exception
    role: error
    match: '^\*\* \(\S+\) '
    advice: The lines below the exception show the calls that led there.
    examples:
      match: ["** (KeyError) key :name not found in: %{}"]

  - id: php-fatal-error
    title: PHP stopped with a fatal error
    role: error
    match: '^\s*PHP Fatal error'
    advice: The message ends with the file and line.
    examples:
      match: ["PHP Fatal error:  Uncaught Error: Call to undefined function pack_all() in pack.php:3"]

  - id: r-error
    title: An R script stopped with an error
    role: error
    match: '^\s*Error in \S.* :'
    advice: The message names the call that failed.
    examples:
      match: ["Error in library(widgets) : there is no package called 'widgets'"]

  - id: rust-panic
    title: A Rust program panicked
    role: error
    match: '^\s*thread .* panicked at'
    advice: Run it with `RUST_BACKTRACE=1` to see the calls that led there.
    examples:
      match: ["thread 'main' panicked at src/main.rs:2:5:"]

  - id: glog-fatal
    title: A program logged a fatal error
    role: error
    match: '^F\d{4} \d'
    advice: The line names the source file that gave up.
    examples:
      match: ["F0102 10:00:00.000000 77 pack.cc:12] Check failed: size > 0"]

  - id: go-command-error
    title: The go command reported an error
    role: error
    match: '^go: (?:no such tool|cannot |could not |error |failed to |invalid |unknown |unsupported )'
    advice: The go command goes on with other packages after such an error, and fails at the end.
    examples:
      match: ['go: no such tool "covdata"']
      no_match: ["go: downloading example.com/errors v1.0.0"]

  - id: changesets-error
    title: Changesets reported an error
    role: error
    match: '^🦋 +error +(?:[^\s>n]|npm (?:error|ERR!) )'
    advice: The lines below it repeat what the package manager said.
    examples:
      match: ["🦋  error an error occurred while publishing widget: E403 403 Forbidden"]
      no_match: ["🦋  error npm notice Publishing with tag latest"]

  - id: gradle-reason
    title: The Gradle build failed
    role: heading
    match: '^\W*What went wrong:\s*$|^Execution failed for task |^\s*> A failure occurred while executing \S+$'
    advice: Run the task with `--stacktrace` to see more.
    examples:
      match: ["* What went wrong:"]

  - id: cmake-reason
    title: CMake stopped with an error
    role: heading
    match: '^CMake Error.*:$'
    advice: The line above the message names the file and the command.
    examples:
      match: ["CMake Error at CMakeLists.txt:4 (message):"]

  - id: cargo-build-script
    title: A crate's build script failed
    role: heading
    match: '^\s*--- stderr$'
    advice: Build scripts mostly fail for want of a system library or tool. Check that the job installs it.
    examples:
      match: ["  --- stderr"]

  - id: r-check-failed
    title: A check ended with an error
    role: heading
    match: ' \.\.\. ERROR$'
    advice: The line above the message names the check.
    examples:
      match: ["* checking examples ... ERROR"]

  - id: awesome-bot
    title: awesome_bot found broken or repeated links
    role: heading
    match: '^Issues :-\(|^> (?:Links|Dupes) ?$'
    advice: Fix or remove the links listed. If a site was only down, re-run the job.
    examples:
      match: ["> Links"]

  - id: configure-probe
    title: A build system probed for an optional feature
    role: harmless
    match: '^checking |^-- (?:Looking for|Performing Test|Check|Detecting|Could NOT find|No package)'
    advice: Nothing to do. A probe that matters is followed by an error.
    examples:
      match: [checking for md5sum... not found, "-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)"]

  - id: tool-chatter
    title: Cargo, node-gyp or sccache reported its progress
    role: harmless
    match: '^\s*cargo:|\bgyp (?:info|http|verb|WARN) | sccache::server: '
    advice: Nothing to do.
    examples:
      match: ["  cargo:rerun-if-env-changed=ERROR_LIMIT", gyp info it worked if it ends with ok]

  - id: archive-incomplete
    title: An archive could not be unpacked
    role: fallout
    match: '(?i)^tar: |not in gzip|Error is not recoverable|index-pack|^unzip: +cannot find|End-of-central-directory|BadZipFile|^xz: '
    advice: Look for a download that failed above this line.
    examples:
      match: ["gzip: stdin: not in gzip format"]

  - id: dependency-step-failed
    title: A build tool stopped while it got its dependencies
    role: fallout
    match:
      - '(?i)^npm |gyp ERR!|Analysis of target|Build step for \S+ failed|Configuring incomplete|CMake step for \S+ failed'
      - '^ERROR: unable to select packages|\(no such package\):|^E: (?:Unable to lock|Some index files)|error: building \S+ failed with|dependencies of derivation|Cannot build ./nix/store|^\[ERROR\] +The (?:project|build could not read) '
      - 'A problem occurred configuring|Could not determine the dependencies|Error while running .*chocolatey|failed to bundle project|ERR_ELECTRON_BUILDER_CANNOT_EXECUTE|^rsync error: |^SignTool Error: An error occurred'
      - 'Failed to get user name to check for|^ERROR: failed to (?:build: failed to )?solve: \S+$|Failed to update packages|Unable to load the service index|Error: Failure while executing'
    advice: Look for a download that failed above this line.
    examples:
      match: ["  Build step for zlib failed: 2"]

  - id: starlark-frame
    title: Bazel showed a call in a build file
    role: frame
    match: '^\s+\S+:\d+:\d+: in \S+$'
    advice: The error is above or below these calls.
    examples:
      match: ["  /src/widget.bzl:12:3: in <toplevel>"]
