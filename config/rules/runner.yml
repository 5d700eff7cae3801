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
    advice: Check the action's name and version in `uses:`. A local action needs a checkout step first.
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
      - 'Unknown version \S+ for \w+ on|No pnpm version is specified|Multiple versions of pnpm specified'
      - 'The specified \w+ version file at: .* does(?: not|n.t) exist'
      - 'Dependencies lock file is not found|Some specified paths were not resolved, unable to cache'
    advice: Check the step's inputs. Quote versions, since YAML reads 3.10 as 3.1.
    examples:
      match: ["The version '3.1' with architecture 'x64' was not found for Ubuntu 24.04."]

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
    advice: Re-run the job. If it fails again, tell whoever runs the cluster.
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
    match: 'Cannot connect to the Docker daemon at|error during connect: .*docker'
    advice: Hosted macOS runners have no Docker. Elsewhere, re-run the job on another machine.
    examples:
      match: ["Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?"]

  - id: package-lock-held
    title: Another process on the runner holds the package manager's lock
    category: runner
    blame: infra
    match: '^E: Could not get lock /var/'
    unless: [Permission denied, are you root]
    advice: Re-run the job. To wait for the lock, pass `-o DPkg::Lock::Timeout=120` to apt-get.
    examples:
      match: ["E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 812 (apt-get)"]

  - id: emulator-not-started
    title: The emulator or simulator did not start
    category: runner
    match: 'Timeout waiting for emulator to boot|Unable to boot the Simulator|hdiutil: \w+ failed - Resource busy'
    advice: Re-run the job. Android emulators need KVM enabled to start in time.
    examples:
      match: [Timeout waiting for emulator to boot.]

  - id: workspace-not-cleaned
    title: An earlier job left files on the runner that cannot be removed
    category: runner
    blame: infra
    match: 'File was unable to be removed.*_work|Unable to create .*_work.*index\.lock.: File exists'
    advice: Re-run the job on another machine. On this one, a container probably left files owned by root.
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
