# Lines that say only that something failed. They are never evidence and never a fingerprint.
rules:
  - id: exit-code
    title: A command failed
    role: wrapper
    match:
      - '(?:Process completed with exit code|script returned exit code|Exited with code(?: exit status)?) -?\d'
      - '^The command ".*" (?:failed and )?exited with [1-9]|^Done\. Your build exited|^Your build has been stopped'
      - '^ERROR: Job failed: (?:exit|command terminated)|^Finished: (?:FAILURE|UNSTABLE|ABORTED)'
      - "^Build step '.*' (?:marked build as failure|changed build result)|^Error in \\S+ step"
      - "The process '[^']*' failed with exit code|^(?:Error: )?\\w+(?:\\.exe)? exited with code '?\\d"
      - '^(?i:error:? )?(?:exit (?:status|code):?|Got exit code|The command exited with status) \d+\.?$'
      - '^\++ (?:exit|return) [1-9]\d*$'
      - '^(?:Error: )?(?:Child_process exited with error code|Final attempt failed\. Child_process exited)'
      - '^(?:Error: )?Command failed with exit code \d+\.?$|^ERROR: Command exited with code|^Docker Action run completed with exit code'
    advice: Read the step's output above this line.
    examples:
      match:
        - Process completed with exit code 1.
        - The command "make check" exited with 2.
        - "The process '/usr/bin/git' failed with exit code 128"
        - exit status 1
        - + exit 1
      no_match: [The command "make" exited with 0.]

  - id: operation-cancelled
    title: The job was cancelled
    role: wrapper
    match: '^(?:Error: )?The operation was canceled\.'
    advice: The log does not say why. The job's annotations tell a time-out from a cancellation.
    examples:
      match: [The operation was canceled.]

  - id: container-hook-failed
    title: A command failed inside the job's container
    role: wrapper
    contains:
      - Executing the custom container implementation failed
      - failed to run script step
    advice: Container hooks print this for any failing script. Read the step's output above it.
    examples:
      match: [Executing the custom container implementation failed. Please contact your self hosted runner administrator.]

  - id: script-runner-failed
    title: A package script failed
    role: wrapper
    match:
      - '^npm (?:ERR!|error) *(?:$|code (?:ELIFECYCLE|\d)|errno \d|path |command (?:failed|sh|C:)|workspace |location |Lifecycle script|A complete log|Exit status|Failed at the|This is (?:probably|most likely)|Test failed|argv |node +v|npm +v|Linux |Darwin |Make sure you|If you do|not with npm|Tell the author|You can get|Or if that|There is likely|Please include|Log files|not ok|  +\S|\S+@\S* \S+: `)'
      - '^error Command failed with (?:exit code|signal)|^info Visit \S+ for documentation about this command|ELIFECYCLE.{1,3}(?:Command|Test) failed|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL'
      - '^error: script ".*" exited with code|^ERROR: ".*" exited with \d|ERROR +run failed: command +exited|ERROR: command finished with error'
      - '^ERROR: InvocationError|^\S+: (?:FAIL code|exit) \d+ \(|evaluation failed :\(|^ERROR: +\S+: commands failed|^nox > (?:Command|Session) .* failed'
      - '^Script .* returned with error code|^error: [Rr]ecipe `.*` failed|^task: Failed to run task|^rake aborted!|^Oops! Something went wrong! :\('
    advice: Read the script's output above this line.
    examples:
      match:
        - npm error Lifecycle script `test` failed with error
        - error Command failed with exit code 1.
        - "py312: FAIL code 1 (4.20=setup[3.1]+cmd[1.1] seconds)"
      no_match: [npm error code ERESOLVE]

  - id: build-tool-failed
    title: The build tool stopped
    role: wrapper
    match:
      - '^\S*make(?:\.exe)?(?:\[\d+\])?: (?:\*\*\* )?(?:\[.*\] Error \d|\*\*\* Waiting for|Target .* not remade|Leaving directory)|recipe for target .* failed'
      - '^ninja: build stopped|^compilation terminated|^\d+ (?:warnings? and \d+ )?errors? generated'
      - '^(?:\[INFO\] |FAILURE: )?(?:BUILD FAILURE|BUILD FAILED|Build failed with an exception|Build completed with \d+ failures)'
      - '^\[ERROR\] *(?:$|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|After correcting|  mvn |Please refer to|See .* for the individual|See dump files|COMPILATION ERROR|Failures: *$|Errors: *$)'
      - '^(?:FAILED|ERROR): Build did NOT complete|^Build FAILED\.|^\*\* \w+ FAILED \*\*|^\[error\] Total time|^\[error\] *$'
      - '^error: (?:aborting due to|build failed$|test run failed)|^For more information about (?:this|an) error|^Some errors have detailed'
      - '^(?:FAIL|FAILED|FAILURES!|ERRORS!|[Ff]ailures:|Failed!?)$|^=+ (?:FAILURES|ERRORS|short test summary info) =+$'
    advice: Read the first error above this line.
    examples:
      match:
        - "make[1]: *** [Makefile:12: all] Error 2"
        - "ninja: build stopped: subcommand failed."
        - "[INFO] BUILD FAILURE"
        - "======= FAILURES ======="
      no_match: ["make: *** No rule to make target 'all'.  Stop."]

  - id: too-many-retries
    title: A step gave up after retrying
    role: wrapper
    match: '^(?:❌ |Error: )?(?:Too many retries|Max(?:imum)? (?:number of )?(?:retries|attempts) (?:reached|exceeded))(?:\.|\. Aborting\.\.\.)?$'
    advice: Retrying says nothing about the cause. Read the error of the attempts above.
    examples:
      match: [Too many retries.]

  - id: required-jobs-failed
    title: This job only reports that other jobs failed
    role: gate
    match:
      - 'Some of the required to succeed jobs failed'
      - '(?i)^\W*(?:error: )?(?:one or more|some|at least one)(?: of the)?(?: required| dependent| needed| upstream| previous| CI| matrix)* jobs? (?:have |has |were |was )?(?:failed|did not (?:succeed|pass)|cancell?ed)'
      - '(?i)^\W*(?:error: )?(?:not all (?:required )?jobs (?:passed|succeeded)|(?:required|dependent|upstream|needed) jobs? (?:failed|did not (?:succeed|pass)))'
    advice: Look at the jobs that this one waits for.
    examples:
      match:
        - "# ❌ Some of the required to succeed jobs failed 😢😢😢"
        - One or more required jobs failed or were cancelled
      no_match: [All required jobs succeeded]

  - id: torch-trace
    title: This is a TORCH_TRACE structured log, not a job's log
    role: format
    match: '^V\d{4} [\d:.]+ \d+ \S+:\d+\] \{"(?:str|dynamo_start|compilation_metrics|describe_\w+)":'
    advice: It records what torch.compile did. Read it with `tlparse`.
    link: https://github.com/pytorch/tlparse
    examples:
      match: ['V0102 10:00:00.000000 77 torch/_logging/structured.py:22] {"str": ["model.py", 0]}']
