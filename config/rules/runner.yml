# The runner, and what it does before a job's own steps.
rules:
  - id: runner-lost
    title: The runner lost contact with GitHub
    category: runner
    contains: lost communication with the server
    advice: Re-run the job. If it happens again at the same point, the job is probably starving the machine of memory.
    examples:
      match: [The hosted runner lost communication with the server.]

  - id: runner-shutdown
    title: The runner was shut down
    category: runner
    contains: The runner has received a shutdown signal
    advice: Re-run the job. A reclaimed spot machine does this, and so does running out of memory.
    examples:
      match: [The runner has received a shutdown signal.]

  - id: runner-not-acquired
    title: No runner took the job
    category: runner
    blame: infra
    contains:
      - The job was not acquired by Runner
      - The job was not started because it repeatedly failed to be acquired
      - GitHub Actions has encountered an internal error when running your job
      - The request was rejected because the runner was deprovisioned
      - Received request to deprovision
    advice: Re-run the job.
    link: https://www.githubstatus.com
    examples:
      match: [The job was not acquired by Runner of type hosted even after multiple attempts]

  - id: runner-billing
    title: The job was not started, for a billing reason
    category: config
    blame: change
    match: 'The job was not started because (?:recent account payments|your account is locked|an Actions budget)'
    advice: An owner of the account must fix its payment or raise its spending limit.
    examples:
      match: [The job was not started because your account is locked due to a billing issue.]

  - id: runner-image-retired
    title: The runner image is retired
    category: config
    blame: change
    match: 'This is a scheduled \S.* (?:brownout|retirement)|The \S+ based runner images are (?:now )?retired'
    advice: Change `runs-on` to a current image.
    examples:
      match: [This is a scheduled Ubuntu 20.04 retirement.]

  - id: action-download-failed
    title: The runner could not download an action
    category: runner
    blame: infra
    match:
      - 'Failed to resolve action download info'
      - "Failed to download (?:action|archive) '"
    unless: [Unable to resolve action, Unable to resolve Action, 404 (Not Found), 401 (Unauthorized), 403 (Forbidden)]
    advice: Re-run the job.
    link: https://www.githubstatus.com
    examples:
      match: ["Failed to resolve action download info. Error: Service Unavailable"]
      no_match: ["Failed to download action 'https://example.com/a'. Error: Response status code does not indicate success: 404 (Not Found)."]

  - id: action-not-found
    title: The workflow names an action that cannot be used
    category: config
    blame: change
    match:
      - 'Unable to resolve [Aa]ction'
      - "Can't find 'action\\.yml', 'action\\.yaml' or 'Dockerfile'"
      - 'An action could not be found at the URI'
      - "Failed to download (?:action|archive) '.*404 \\(Not Found\\)"
      - 'automatically failed because it uses a deprecated version of'
      - '(?:is|are) not allowed (?:to be used )?in \S+/'
    advice: Check the action's name and version in `uses:`, and that the repository may use it. A local action needs a checkout step first.
    examples:
      match: ["Unable to resolve action `acme/setup@v9`, unable to find version `v9`"]

  - id: workflow-invalid
    title: The workflow has a mistake
    category: config
    blame: change
    contains:
      - The template is not valid
      - The workflow is not valid
      - Invalid workflow file
      - Input required and not supplied
      - Unable to process file command
      - Error when evaluating '
      - An error occurred trying to start process
      - Container action is only supported on Linux
    advice: Fix the workflow file. An empty input is often a secret that forks do not get.
    examples:
      match: ["Input required and not supplied: token"]

  - id: tool-version-unavailable
    title: A setup action cannot provide the requested version
    category: config
    blame: change
    match:
      - "The version '.*' with architecture '.*' was not found"
      - 'Unable to find (?:Node|Go) version|Could not find satisfied version for|Version \S+ with arch \S+ not found'
      - 'Unknown version \S+ for \w+ on'
    advice: Check that the version exists for this runner. Quote versions, since YAML reads 3.10 as 3.1.
    examples:
      match: ["The version '3.1' with architecture 'x64' was not found for Ubuntu 24.04."]

  - id: setup-input-missing
    split_from: tool-version-unavailable
    title: A setup action lacks a file or an input
    category: config
    blame: change
    match:
      - 'No pnpm version is specified|Multiple versions of pnpm specified|The specified \w+ version file at: .* does(?: not|n.t) exist'
      - 'Dependencies lock file is not found|Some specified paths were not resolved, unable to cache'
    advice: Check the step's inputs, and that the files it reads are committed and checked out before it.
    examples:
      match: ["Some specified paths were not resolved, unable to cache dependencies."]

  - id: container-start-failed
    title: The job's containers could not be started
    role: summary
    category: runner
    match:
      - 'Docker pull failed with exit code \d+$'
      - "Docker login for '.*' failed with exit code \\d+$"
      - 'One or more containers failed to start|Failed to initialize container|Service container \S+ failed'
    advice: Check the image name, its credentials and its health check. If they are unchanged, re-run the job.
    examples:
      match: [Docker pull failed with exit code 1, One or more containers failed to start.]
      no_match: ["Docker pull failed with exit code 1, back off 3.2 seconds before retry."]

  - id: service-unhealthy
    title: A container that the job starts did not become ready
    category: config
    match: 'dependency failed to start: container \S+ (?:is unhealthy|exited)|^container \S+ (?:is unhealthy|exited \([1-9])'
    advice: Print its log with `docker compose logs`. If it was only slow, give its health check more time.
    examples:
      match: ["dependency failed to start: container shop-db-1 is unhealthy"]

  - id: runner-pod-failed
    title: The runner's pod did not start
    category: runner
    blame: infra
    match: 'pod failed to come online|^ERROR: Job failed \(system failure\)'
    unless: [ErrImagePull, ImagePullBackOff, InvalidImageName, manifest unknown]
    advice: Re-run the job. If it fails again, tell whoever runs the runners.
    examples:
      match: ["Error: pod failed to come online with error: Error: Pod job-1 is unhealthy with phase status Failed"]

  - id: runner-hook-failed
    title: The self-hosted runner's start-up script failed
    category: runner
    blame: infra
    contains: A job started hook has been configured  # a banner: it counts only if its step failed
    advice: Re-run the job, so that it lands on another machine, and report this one to whoever runs it.
    examples:
      match: [A job started hook has been configured by the self-hosted runner administrator]

  - id: agent-disconnected
    title: The build agent went away
    category: runner
    match:
      - 'hudson\.remoting\.(?:ChannelClosed|RequestAborted)Exception|Agent went offline during the build'
      - 'AgentOfflineException|We stopped hearing from agent'
    advice: Re-run the job. If it happens again at the same point, look at the job's memory use.
    examples:
      match: [Agent went offline during the build]

  - id: docker-daemon-down
    title: The Docker daemon is not running
    category: runner
    match: 'Cannot connect to the Docker daemon at|error during connect: .*docker|failed to connect to the docker API at'
    unless: ["unix:///run/docker/docker.sock"]
    advice: Check that this runner has Docker, and that the command knows its address. If it worked before, re-run the job.
    examples:
      match: ["Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"]

  - id: docker-sidecar-down
    split_from: docker-daemon-down
    title: The runner's Docker sidecar is not running
    category: runner
    blame: infra
    contains: Cannot connect to the Docker daemon at unix:///run/docker/docker.sock  # where runner scale sets put it
    advice: Re-run the job, so that it gets a new pod.
    examples:
      match: ["Cannot connect to the Docker daemon at unix:///run/docker/docker.sock. Is the docker daemon running?"]

  - id: package-lock-held
    title: Another process on the runner holds the package manager's lock
    category: runner
    blame: infra
    match: '^E: (?:Could not get lock /var/|Unable to acquire the dpkg frontend lock)|^dpkg: error: dpkg (?:frontend|status database) (?:lock )?(?:is|was) locked by another'
    unless: [Permission denied, are you root]
    advice: Re-run the job. To wait for the lock, pass `-o DPkg::Lock::Timeout=120` to apt-get.
    examples:
      match: ["E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 812 (apt-get)"]

  - id: installer-busy
    title: Two installations got in each other's way
    category: runner
    blame: infra
    match:
      - 'Another active Homebrew \S+ process is already in progress|process has already locked /(?:opt/homebrew|usr/local)|Another installation (?:is )?(?:already|currently) in progress|has "[\w-]+" change in progress'
      - 'node_modules\S+ ETXTBSY'
    advice: Re-run the job.
    examples:
      match: ["Error: Another active Homebrew update process is already in progress."]

  - id: npm-crashed
    title: npm stopped on an error of its own
    category: runner
    match: '^npm (?:ERR!|error) (?:Exit handler|cb\(\)) never called'
    advice: npm does this when a download fails. Check the hosts in the lock file, and re-run the job.
    examples:
      match: [npm error Exit handler never called!]

  - id: emulator-not-started
    title: The Android emulator did not start
    category: runner
    match: 'Timeout waiting for emulator to boot'
    advice: Re-run the job. Android emulators need KVM enabled to start in time.
    examples:
      match: [Timeout waiting for emulator to boot.]

  - id: android-device-lost
    title: The Android device stopped answering
    category: runner
    blame: infra
    match: 'AdbCommandRejectedException: device (?:offline|.*not found)|Could not access the Package Manager\.  Is the system running|InstallException: .*Can.t find service: package'
    advice: Re-run the job.
    examples:
      match: ["com.android.ddmlib.AdbCommandRejectedException: device offline"]

  - id: simulator-not-started
    split_from: emulator-not-started
    title: The simulator did not start
    category: runner
    blame: infra
    match: 'Unable to boot the Simulator|Timed out (?:waiting for|trying to boot) (?:the )?[Ss]imulator|CoreSimulatorService connection (?:became invalid|interrupted)|Timed out waiting for AX loaded'
    advice: Re-run the job. Booting it in an earlier step, with `xcrun simctl bootstatus -b`, makes this rarer.
    examples:
      match: [Unable to boot the Simulator.]

  - id: simulator-missing
    title: The runner does not have this simulator
    category: config
    blame: change
    match: 'Unable to find a (?:destination|device) matching the provided destination specifier'
    advice: Name a device and OS version from those listed. Runner images drop old ones.
    examples:
      match: ["xcodebuild: error: Unable to find a destination matching the provided destination specifier:"]

  - id: disk-image-busy
    split_from: emulator-not-started
    title: macOS kept the disk image busy
    category: runner
    blame: infra
    match: 'hdiutil: (?:\w+ failed|couldn.t (?:eject|unmount) \S+) - Resource (?:busy|temporarily unavailable)|hdiutil: create failed - (?:Device not configured|No child processes)'
    advice: Re-run the job. A background service scans new images, so retry `hdiutil` after a pause.
    examples:
      match: ["hdiutil: create failed - Resource busy"]

  - id: process-not-started
    title: Windows could not start a process
    category: runner
    blame: infra
    match: 'exit code (?:-1073741502|3221225794)\.$|forked process \d+ died unexpectedly, retry|fatal error - (?:add_item|couldn.t allocate heap|cygheap base mismatch)'
    advice: Re-run the job.
    examples:
      match: [Process completed with exit code -1073741502.]

  - id: runner-files-unusable
    title: The runner could not use its own files
    category: runner
    blame: infra
    match:
      - "The process cannot access the file '[^']*[/\\\\]_(?:actions|diag)[/\\\\]|Access to the path '[^']*[/\\\\]_(?:actions|diag|tool)\\b"
      - "_diag[/\\\\](?:pages|blocks)[/\\\\]\\S+ already exists|Could not find a part of the path '(?:[CD]:.a|[^']*_tool)'|runner worker process crashed"
    advice: Re-run the job, so that it lands on another machine, and report this one to whoever runs it.
    examples:
      match:
        - The file '/opt/runner/_diag/pages/a_1.log' already exists.
        - The process cannot access the file 'C:\r\_work\_actions\acme' because it is being used by another process.

  - id: container-user-denied
    split_from: permission-denied
    title: The job container's user may not write the runner's files
    category: config
    blame: change
    match: "EACCES: permission denied, open '/__w/_temp/"
    advice: "Run the container as the runner's user or as root, with `options: --user`."
    examples:
      match: ["Error: EACCES: permission denied, open '/__w/_temp/_runner_file_commands/save_state_1'"]

  - id: workspace-not-cleaned
    title: An earlier job left files on the runner that cannot be removed
    category: runner
    blame: infra
    match: 'File was unable to be removed.*_work|Unable to create .*_work.*index\.lock.: File exists'
    advice: Re-run the job on another machine, and clean this one's workspace. Containers often leave files that root owns.
    examples:
      match: ["File was unable to be removed Error: EACCES: permission denied, unlink '/opt/runner/_work/app/app/a.o'"]

  - id: compiler-cache-down
    title: The compiler cache's server did not answer
    category: runner
    blame: infra
    contains: ["sccache: error: Timed out waiting for server startup", "sccache: caused by: Failed to send data to or receive data from server"]
    advice: Re-run the job. Setting SCCACHE_IGNORE_SERVER_IO_ERROR=1 lets a build go on without the cache.
    examples:
      match: ["sccache: error: Timed out waiting for server startup. Maybe the remote service is unreachable?"]
