# Package managers.
rules:
  - id: pip-resolver-warning
    title: pip installed packages whose requirements conflict
    role: note
    category: dependency
    blame: change
    contains: pip's dependency resolver does not currently take into account
    advice: pip still exits with 0. The lines after this one name the conflict; `pip check` fails on it.
    examples:
      match: ["ERROR: pip's dependency resolver does not currently take into account all the packages that are installed."]

  - id: pip-incompatible
    title: An installed package does not meet another's requirement
    role: summary
    category: dependency
    blame: change
    match: '^\S+ \S+ (?:requires|has requirement) .*(?:but you have|which is not installed)'
    advice: Install the packages in one `pip install`, so that pip resolves them together.
    examples:
      match: ["widget 1.0 requires numpy<2, but you have numpy 2.1.0 which is incompatible."]

  - id: pip-conflict
    title: pip cannot satisfy conflicting requirements
    category: dependency
    blame: change
    match: 'ERROR: Cannot install .* conflicting dependencies|ResolutionImpossible|ResolutionTooDeep|resolution-too-deep'
    advice: Loosen or align the pins listed under "The conflict is caused by". A re-run will not help.
    examples:
      match:
        - "ERROR: Cannot install a==1 and b==2 because these package versions have conflicting dependencies."
        - "ERROR: ResolutionImpossible: for help visit https://example.com"

  - id: pip-no-version
    title: pip found no version that fits
    category: dependency
    blame: change
    match: 'Could not find a version that satisfies|No matching distribution found|requires a different Python|is not a supported wheel on this platform|ERROR: Invalid requirement'
    # pip says the same when it could not reach the index at all.
    unless_match: 'Retrying \(Retry\(total=0,|Could not fetch URL \S+ .*(?:50[0234] Server Error|too many 50\d error|timed out)'
    advice: Check the name and the pin, and that a release exists for this Python and platform.
    examples:
      match: ["ERROR: No matching distribution found for widget==9"]

  - id: pip-index-unreachable
    title: pip could not reach the package index
    category: network
    blame: infra
    match: 'Retrying \(Retry\(total=0,.*(?:Timeout|Temporary failure|unreachable|[Rr]eset|RemoteDisconnected)'
    advice: Re-run the job. "No matching distribution" after this only means that the index did not answer.
    examples:
      match: ["WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'ReadTimeoutError()': /simple/a/"]

  - id: checksum-mismatch
    title: A download does not match its checksum
    category: dependency
    match: "DO NOT MATCH THE HASHES|ERROR: Wheel '.*' located at .* is invalid|code EINTEGRITY|checksum mismatch|computed checksums? did NOT match|Failed to read from zip file"
    advice: A download that was cut off passes on a re-run. Otherwise the recorded hash is out of date.
    examples:
      match: ["ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE."]

  - id: python-package-build
    title: A Python package could not be built
    role: summary
    category: dependency
    blame: change
    match: 'error: (?:subprocess-exited-with-error|metadata-generation-failed)|Failed (?:building wheel for|to build (?:`|installable))|did not run successfully|Could not build wheels'
    advice: Read the build's own error above. A release with a wheel for this Python avoids the build.
    examples:
      match: ["  ERROR: Failed building wheel for widget"]

  - id: python-externally-managed
    title: pip may not install into the system's Python
    category: config
    blame: change
    contains: "error: externally-managed-environment"
    advice: Use actions/setup-python or a virtual environment.
    examples:
      match: ["error: externally-managed-environment"]

  - id: python-import-failed
    title: A Python import failed
    category: dependency
    blame: change
    match: '^(?:E +| *)(?:ModuleNotFoundError|ImportError): |python[\d.]*(?:\.exe)?: No module named'
    advice: Add the package to the job's requirements, or pin a version that has this name. For your own code, install it or set PYTHONPATH.
    examples:
      match: ["ModuleNotFoundError: No module named 'yaml'"]

  - id: resolver-conflict
    title: The dependencies cannot be resolved
    category: dependency
    blame: change
    match:
      - 'No solution found when resolving|version solving failed|UnsatisfiableError|PackagesNotFoundError|ResolvePackageNotFound|Could not solve for environment specs'
      - 'failed to select a version for|no matching package named|could not find compatible versions for|Could not find compatible versions'
      - 'Your requirements could not be resolved|Root composer\.json requires|Could not find (?:gem|a valid gem) |error NU1\d\d\d|Could not resolve package dependencies'
    unless: [Failed to read from zip file, error NU1301, downloadError(]
    unless_match: 'Unable to download data from \S+ - (?:timed out|bad response \D+5|Errno::E)|fatal: unable to access .*(?:Failed to connect|error: 5\d\d|Recv failure|SSL_ERROR_SYSCALL)'
    advice: Change the constraints that the resolver names. A re-run will not help.
    examples:
      match:
        - "  × No solution found when resolving dependencies:"
        - "error: failed to select a version for `serde`."

  - id: lockfile-stale
    title: The lock file does not match the manifest
    category: dependency
    blame: change
    match:
      - '`npm ci` (?:command )?can only install|ERR_PNPM_(?:OUTDATED_LOCKFILE|NO_LOCKFILE|LOCKFILE_)|lockfile (?:needs to be updated|would have been modified|had changes, but)'
      - 'The lockfile at `.*` needs to be updated|changed significantly since poetry\.lock|lock file .*because --locked was passed|needs to be updated but --(?:locked|frozen)'
      - 'missing go\.sum entry|updates to go\.mod needed|inconsistent vendoring|lockfile can.t be updated because frozen|lock file is not up to date|Your bundle only supports platforms'
    advice: Run the package manager's install or lock command locally, and commit the lock file.
    examples:
      match: ["npm error `npm ci` can only install packages when your package.json and package-lock.json are in sync."]

  - id: npm-conflict
    title: npm cannot satisfy a peer dependency
    category: dependency
    blame: change
    match: '^npm (?:ERR!|error) ERESOLVE |ERR_PNPM_PEER_DEP_ISSUES'
    advice: Align the versions that the message names. Turning the check off only hides the conflict.
    examples:
      match: [npm error ERESOLVE unable to resolve dependency tree]
      no_match: [npm warn ERESOLVE overriding peer dependency]

  - id: package-not-found
    title: A package or version does not exist
    category: dependency
    blame: change
    match:
      - 'No matching version found for|^npm (?:ERR!|error) 404 Not Found - GET|ERR_PNPM_FETCH_404|Couldn.t find (?:any versions for|package) '
      - 'Could not find artifact |was not found in https?://|^\s*> Could not find \S+:\S+|^Plugin \[id: .* was not found|sbt\.\S*ResolveException'
      - 'no required module provides package|invalid version: unknown revision |cannot find package "|no matching versions for query'
      - 'E: Unable to locate package|has no installation candidate|E: Version .* was not found|have unmet dependencies|No available formula|No match for argument: |unable to select packages'
      - "there is no package called|Packages? required but not available|is not available for (?:this version of R|package)|ERROR: dependenc(?:y|ies) .* not available"
      - 'Can''t find package called |Could not solve package dependencies'
    # apt, apk and sbt say the same when they could not reach their source at all.
    unless_match:
      - '^W: Failed to fetch .*(?:Temporary failure resolving|timed out|Connection failed|Network is unreachable| 50[234]  )|download error: Caught '
      - '(?:temporary|transient) error \(try again later\)|network error \(check Internet connection'
      - 'Could not (?:GET|HEAD) .*Received status code (?:429|5\d\d)'
    advice: Check the name and version, and that the source that has it is configured for this job.
    examples:
      match: ["npm error notarget No matching version found for widget@^9.0.0.", "E: Unable to locate package libwidget"]

  - id: apt-index-stale
    title: apt's index is out of date
    category: dependency
    blame: change
    match: "E: Failed to fetch .* 404 +Not Found|E: The repository .* (?:does not have|no longer has)"
    unless_match: &apt_unreached "got 'NOSPLIT'|^(?:E|W): Failed to fetch .*(?: 50[234]  |timed out|Connection failed)"
    advice: Run `apt-get update` before installing, and remove sources that no longer exist.
    examples:
      match: ["E: Failed to fetch http://registry.example.com/a.deb  404  Not Found [IP: 203.0.113.9 80]"]

  - id: apt-key-rejected
    split_from: apt-index-stale
    title: A package repository's signing key is missing or has expired
    category: dependency
    blame: change
    match: 'E: The repository .* is not signed'
    unless_match: *apt_unreached
    advice: Install the repository's current key, or remove the repository.
    examples:
      match: ["E: The repository 'https://registry.example.com stable InRelease' is not signed."]

  - id: nix-hash-mismatch
    title: A fetched source does not have its recorded hash
    category: dependency
    blame: change
    contains: hash mismatch in fixed-output derivation
    advice: If the source was meant to change, record the hash shown after `got:`.
    examples:
      match: ["error: hash mismatch in fixed-output derivation '/nix/store/a-src.drv':"]

  - id: environment-not-installed
    title: A tool could not install what it needs
    role: summary
    category: dependency
    match:
      - "^An unexpected error has occurred: CalledProcessError: command: .*'(?:fetch|install|-mvirtualenv|-mnodeenv)'|^! error in pak subprocess"
      - 'Failed to install the following (?:Android )?SDK|Cannot find a valid baseurl for repo'
    advice: The lines around this one say whether it is missing or its source did not answer.
    examples:
      match: ["An unexpected error has occurred: CalledProcessError: command: ('/usr/bin/git', 'fetch', 'origin')"]

  - id: dependencies-unresolved
    title: Dependencies could not be fetched
    role: summary
    category: dependency
    match: 'Could not resolve (?:dependencies for|all (?:files|dependencies|artifacts))|Non-resolvable (?:parent|import) POM|^npm (?:ERR!|error) code E[A-Z]|Request failed after \d+ retries|An error occurred while installing|error: failed to (?:get|download) '
    advice: The lines around this one say whether the package is missing or the registry did not answer.
    examples:
      match: ["   > Could not resolve all files for configuration ':classpath'."]

  - id: toolchain-too-old
    title: A dependency needs another version of the toolchain
    category: dependency
    blame: change
    match:
      - 'rustc \S+ is not supported by|requires rustc \d|feature `edition\d+` is required|requires go >= |The engine "\w+" is incompatible|^npm (?:ERR!|error) code EBADENGINE|ERR_PNPM_UNSUPPORTED_ENGINE'
      - 'Unsupported class file major version|UnsupportedClassVersionError|invalid (?:target|source) release|release version \d+ not supported|error NETSDK1045|requires Ruby version|requires ruby version'
    advice: Raise the toolchain's version in the workflow or image, or pin an older release of the dependency.
    examples:
      match: ["error: package `clap v4.5.0` cannot be built because it requires rustc 1.74 or newer"]

  - id: module-missing
    title: A module cannot be loaded
    category: dependency
    blame: change
    match:
      - "(?:Error(?: \\[\\w+\\])?: |^\\s*)Cannot find (?:module|package) '|Error \\[ERR_(?:REQUIRE_ESM|PACKAGE_PATH_NOT_EXPORTED)\\]"
      - "cannot load such file -- |^Can't locate \\S+ in @INC|Cannot open load file|error while loading shared libraries|Library not loaded: |version `GLIBC\\w*_[\\d.]+' not found"
    advice: Check that it is declared as a dependency and installed, or that the path is right.
    examples:
      match: ["Error: Cannot find module 'left-pad'"]

  - id: system-library-missing
    title: A system library is not installed
    category: dependency
    blame: change
    match: "^\\s+Could NOT find \\w|Could not find a package configuration file|was not found in the pkg-config search path|^No package '.*' found|The system library `.*` required by"
    advice: Install its development package before building.
    examples:
      match: ["  Could NOT find OpenSSL (missing: OPENSSL_INCLUDE_DIR)"]
      no_match: ["-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)"]

  - id: image-not-found
    title: A container image does not exist
    category: dependency
    blame: change
    match: 'manifest for \S+ not found|manifest unknown|pull access denied for|no matching manifest for|failed to resolve source metadata for .*: not found'
    advice: Check the image's name and tag, that it was pushed, and that the job is logged in if it is private.
    examples:
      match: ["Error response from daemon: manifest for acme/app:9 not found: manifest unknown"]

  - id: vulnerable-dependency
    title: An audit found vulnerable dependencies
    role: summary
    category: dependency
    blame: change
    match: '^# npm audit report|^Found \d+ known vulnerabilit|^(?:error: )?[1-9]\d* vulnerabilit\w+ found|^error\[vulnerability\]|^Vulnerability #\d+: |Dependency review detected vulnerable|^Total: [1-9]\d* \((?:UNKNOWN|LOW|MEDIUM|HIGH|CRITICAL): \d|discovered vulnerabilities at or above the severity threshold'
    advice: Upgrade the packages named. A new advisory can fail a change that did not touch them.
    examples:
      match: [Found 2 known vulnerabilities in 1 package, "Total: 3 (HIGH: 2, CRITICAL: 1)"]
      no_match: ["Total: 0 (HIGH: 0, CRITICAL: 0)"]
