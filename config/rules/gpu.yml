# ROCm, CUDA and NCCL, and the exits of PyTorch's test runner.
rules:
  - id: rocm-no-gpu
    title: The runner found no ROCm GPU
    category: gpu
    blame: infra
    match:
      - 'Failed to detect (?:any |\S+ )?GPUs? on the runner|ROCk module is NOT (?:loaded|live)|Unable to open /dev/kfd'
      - 'hipErrorNoDevice|no ROCm-capable device is detected|No HIP GPUs are available|hsa api call failure at: .*rocminfo'
      - 'error gathering device information while adding custom device "/dev/(?:kfd|dri)|[Oo]nly \d+ GPU\(?s?\)? (?:is |are )?(?:available|detected)'
      - 'Driver not initialized \(amdgpu not found|No AMD GPUs? (?:specified|found|detected)|Failed to set mem policy for GPU|AMDSMI_STATUS_DRIVER_NOT_LOADED|Unable to detect any GPU devices, check amdgpu'
    advice: Re-run the job, so that it lands on another machine, and report this one to whoever runs it.
    examples:
      match:
        - "Error: Failed to detect GPUs on the runner"
        - ROCk module is NOT loaded, possibly no GPU devices
        - "RuntimeError: No HIP GPUs are available"

  - id: rocm-out-of-resources
    title: The ROCm runtime could not get its resources
    category: gpu
    blame: infra
    contains: Call returned HSA_STATUS_ERROR_OUT_OF_RESOURCES
    advice: Re-run the job on another machine. This one's GPU probably needs a reset.
    examples:
      match: ["Call returned HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime failed to allocate the necessary resources."]

  - id: rocm-gpu-hang
    title: The GPU hung
    category: gpu
    match: 'HW Exception by GPU node-\d+'
    advice: A kernel that never ends does this, and so does a bad machine. If a re-run hangs in the same test, it is the code.
    examples:
      match: ["test_scan HW Exception by GPU node-2 (Agent handle: 0x55d0) reason :GPU Hang"]

  - id: rocm-memory-fault
    title: A kernel touched memory that it does not own
    category: gpu
    match: 'Memory access fault by GPU node-\d+'
    advice: Usually an out-of-bounds access. Run the test with AMD_SERIALIZE_KERNEL=3 to find the kernel.
    examples:
      match: ["Memory access fault by GPU node-4 (Agent handle: 0x55d0) on address (nil). Reason: Page not present."]

  - id: gpu-kernel-fault
    title: A GPU kernel failed
    category: gpu
    blame: change
    match:
      - 'aborting with error ?: HSA_STATUS_ERROR_(?:EXCEPTION|MEMORY_APERTURE_VIOLATION|ILLEGAL_INSTRUCTION)|hipErrorIllegalAddress'
      - '(?:CUDA|HIP) error: (?:an illegal (?:memory access|instruction)|device-side assert|misaligned address|invalid (?:configuration )?argument|too many resources)'
    advice: Run the test with CUDA_LAUNCH_BLOCKING=1 (on ROCm, AMD_SERIALIZE_KERNEL=3) to find the kernel.
    examples:
      match:
        - "Queue 0x7f10 aborting with error : HSA_STATUS_ERROR_EXCEPTION: An HSAIL operation resulted in a hardware exception."
        - "RuntimeError: CUDA error: an illegal memory access was encountered"

  - id: gpu-wrong-architecture
    title: The code was not built for this GPU
    category: gpu
    blame: change
    match: '(?:CUDA|HIP) error: invalid device function|no kernel image is available for execution|hipErrorNoBinaryForGpu|Unsupported gpu architecture'
    advice: Add this GPU to the build's targets (PYTORCH_ROCM_ARCH, TORCH_CUDA_ARCH_LIST or CMAKE_CUDA_ARCHITECTURES).
    examples:
      match: ["RuntimeError: HIP error: invalid device function"]

  - id: gpu-out-of-memory
    title: The GPU ran out of memory
    category: gpu
    match: '(?:CUDA|HIP)(?: error:)? out of memory|hipErrorOutOfMemory|CU(?:BLAS|DNN)_STATUS_ALLOC_FAILED'
    advice: Use smaller inputs or fewer parallel tests. A re-run may pass if another process held the memory.
    examples:
      match: ["torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB."]

  - id: cuda-bad-machine
    title: The runner's NVIDIA GPU or driver is not working
    category: gpu
    blame: infra
    match:
      - 'uncorrectable (?:ECC|NVLink) error|Failed to initialize NVML|nvidia-container-cli: (?:initialization|detection) error|GPU is lost\.|GPU requires reset|Error 802: system not yet initialized|CUDA error: system not yet initialized'
      - "NVIDIA-SMI has failed because it couldn't communicate|GPU has fallen off the bus|Unable to determine the device handle for GPU"
      - 'CUDA-capable devices?(?:\(s\))? (?:is/)?are busy or unavailable'
    advice: Re-run the job, so that it lands on another machine, and report this one to whoever runs it.
    examples:
      match: ["RuntimeError: CUDA error: uncorrectable ECC error encountered", "Failed to initialize NVML: Unknown Error"]

  - id: cuda-no-gpu
    title: No usable CUDA GPU was found
    category: gpu
    match: 'No CUDA GPUs are available|no CUDA-capable device is detected|Found no NVIDIA driver|nvidia-container-cli: device error|could not select device driver .* \[\[gpu|CUDA driver version is insufficient|NVIDIA driver on your system is too old'
    advice: Check that the job runs on a GPU runner whose driver fits the toolkit. If so, re-run it.
    examples:
      match: ["RuntimeError: No CUDA GPUs are available"]

  - id: nccl-timeout
    title: A collective operation timed out
    category: gpu
    contains: Watchdog caught collective operation timeout
    advice: One rank died or took another path. Look for the first error on any rank.
    examples:
      match: ["[Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=4, OpType=ALLREDUCE)"]

  - id: nccl-error
    title: NCCL failed
    category: gpu
    match: 'nccl(?:System|UnhandledCuda|Internal|Remote)Error|ncclInvalidUsage'
    advice: Run with NCCL_DEBUG=INFO to see the failing call. A re-run may pass.
    examples:
      match: ["ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error."]

  - id: distributed-port-taken
    title: The rendezvous port was already taken
    category: network
    blame: infra
    contains: "code: -98, name: EADDRINUSE"
    advice: Re-run the job.
    examples:
      match: ["The server socket has failed to listen. port: 29500, code: -98, name: EADDRINUSE, message: address already in use"]

  - id: pytorch-failed-consistently
    title: A test failed on every retry
    category: test
    blame: change
    match: 'FAILED CONSISTENTLY: |The following tests failed consistently: '
    advice: It failed in fresh processes too, so a re-run will not help.
    examples:
      match: ["FAILED CONSISTENTLY: test/test_ops.py::TestOps::test_add"]

  - id: pytorch-test-signal
    title: A test process was killed by a signal
    category: test
    match: 'failed! Received signal: SIG|^Got exit code -\d+ \(SIG'
    advice: SIGSEGV, SIGBUS and SIGIOT (abort) are crashes; SIGKILL is often memory. Run the last test that started on its own.
    examples:
      match: ["test_ops 1/1 failed! Received signal: SIGBUS", "Got exit code -11 (SIGSEGV)"]

  - id: pytorch-test-file-failed
    title: A test file failed
    role: wrapper
    category: test
    match: '^(?:RuntimeError: )?\S+(?: \d+/\d+)? failed!$|^Stopping at first consistent failure'
    advice: Read that file's output above this line.
    examples:
      match: [test_ops 2/4 failed!]

  - id: pytorch-passed-on-retry
    title: Tests failed, then passed in a new process
    role: note
    category: test
    contains: The following tests failed and then succeeded when run in a new process
    advice: They are flaky, and did not fail the job.
    examples:
      match: ["The following tests failed and then succeeded when run in a new process['test/test_a.py::A::test_b']"]
