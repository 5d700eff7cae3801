# Disk, memory, time and signals.
rules:
  - id: disk-full
    title: The disk is full
    category: resource
    blame: change  # infra on a self-hosted runner, where another machine may have room
    match: '[Nn]o space left on device|There is not enough space on the disk|Disk quota exceeded|You don.t have enough free space'
    advice: Free space early in the job, or use a larger runner. On a self-hosted runner, clean the machine.
    examples:
      match: ["cp: error writing 'big.img': No space left on device"]

  - id: disk-low
    title: The runner was low on disk space
    role: note
    category: resource
    contains: You are running out of disk space
    advice: Free space early in the job, before this becomes a failure.
    examples:
      match: [You are running out of disk space. The runner will stop working when the machine runs out of disk space.]

  - id: out-of-memory
    title: A process ran out of memory
    category: resource
    match:
      - 'JavaScript heap out of memory|java\.lang\.OutOfMemoryError|System\.OutOfMemoryException|std::bad_alloc'
      - '^(?:E +)?MemoryError|[Cc]annot allocate memory|runtime: out of memory|memory allocation of \d+ bytes failed'
      - 'OOMKilled|Out of memory: Kill|LLVM ERROR: out of memory|out of heap space|Allowed memory size of \d+ bytes exhausted'
      - "insufficient memory for the Java Runtime|can't allocate memory|The paging file is too small"
    advice: Lower the parallelism, raise the process's memory limit, or use a larger runner.
    examples:
      match:
        - "FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"
        - "java.lang.OutOfMemoryError: Metaspace"

  - id: process-killed
    title: A process was killed, often for using too much memory
    category: resource
    match:
      - 'Killed signal terminated program|internal compiler error: Killed|unable to execute command: Killed|terminated with signal 9'
      - '\d+ Killed(?:: 9| {2}|$)|^Killed$|signal: (?:killed|9, SIGKILL)|Gradle build daemon disappeared unexpectedly'
    advice: Lower the parallelism or use a larger runner. A re-run may pass if memory was only just short.
    examples:
      match:
        - "c++: fatal error: Killed signal terminated program cc1plus"
        - "build.sh: line 4:  912 Killed: 9               make"

  - id: exit-killed
    title: The step was killed (exit code 137)
    role: summary
    category: resource
    match: 'Process completed with exit code 137\.'
    advice: Running out of memory is the usual reason, but the exit code does not prove it.
    examples:
      match: [Process completed with exit code 137.]

  - id: system-limit
    title: A process hit a system limit
    category: resource
    match: '[Tt]oo many open files|System limit for number of file watchers|fork: (?:retry: )?Resource temporarily unavailable|unable to create (?:new )?native thread'
    advice: Look for a leak of files or threads, lower the parallelism, or raise the limit that the message names.
    examples:
      match: ["Error: EMFILE: too many open files, open 'a.js'"]

  - id: storage-quota
    title: The account's artifact storage is used up
    category: resource
    blame: change
    contains: Artifact storage quota has been hit
    advice: Delete old artifacts, shorten `retention-days`, or raise the quota.
    examples:
      match: ["Failed to CreateArtifact: Artifact storage quota has been hit."]

  - id: lfs-quota
    split_from: storage-quota
    title: The account's Git LFS quota is used up
    category: resource
    blame: change
    contains: [exceeded its LFS budget, This repository is over its data quota]
    advice: An owner of the account must raise its Git LFS budget. Caching LFS files in CI uses less of it.
    examples:
      match: ["batch response: This repository exceeded its LFS budget."]

  - id: job-timeout
    title: The job ran out of time
    category: timeout
    match:
      - 'has exceeded the maximum execution time'
      - '^The job exceeded the maximum time limit|^ERROR: Job failed: execution took longer than'
      - '^Build timed out \(after|^Timeout has been exceeded|^Cancelling nested steps due to timeout'
    advice: Look at what the job was doing when it stopped. If it was only slow, raise its limit (`timeout-minutes` on GitHub).
    examples:
      match: [The job has exceeded the maximum execution time of 30m0s]

  - id: step-timeout
    title: A step ran out of time
    category: timeout
    match:
      - "The action (?:'.*' )?has timed out"
      - 'Timeout of \d+ms hit|Command took >\d+min, returning 124|^TIMED OUT: '
      - '^No output has been received in the last|^Too long with no output|^Timeout \(\d+ minutes\) reached'
      - '(?i)\b(?:command|process|script|step|job|build) (?:was (?:terminated|killed)|timed out) after \d'
      - 'Timeout exceeded: try increasing it|^timeout: sending signal'
    advice: Look at what the step was doing when it stopped. If it was only slow, raise its limit.
    examples:
      match:
        - The action 'Run tests' has timed out after 10 minutes.
        - Command took >30min, returning 124

  - id: exit-timeout
    title: A command ran out of time (exit code 124)
    role: summary
    category: timeout
    match: 'Process completed with exit code 124\.'
    advice: "`timeout` exits with 124 when it stops a command. Look at what the command was doing."
    examples:
      match: [Process completed with exit code 124.]

  - id: crashed
    title: A process crashed
    match:
      - 'Segmentation fault|Bus error(?:$|[ :])|Illegal instruction|\(core dumped\)|Abort trap: 6|^Fatal Python error: '
      - 'signal: \d+, SIG(?:SEGV|ABRT|BUS|ILL)|Windows fatal exception|double free or corruption|stack smashing detected'
      - 'A fatal error has been detected by the Java Runtime'
    category: test
    advice: Find the last test or command that started, and run it under a debugger or a sanitizer.
    examples:
      match: ["run.sh: line 3:  401 Segmentation fault      (core dumped) ./app"]

  - id: address-in-use
    title: A port was already taken
    category: network
    match: 'EADDRINUSE|[Aa]ddress already in use|port is already allocated'
    advice: A re-run may pass. Let the system choose a free port, or stop the earlier server first.
    examples:
      match: ["Error: listen EADDRINUSE: address already in use :::3000"]
