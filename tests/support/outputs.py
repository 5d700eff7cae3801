"""What a failing step prints, for tests that are about something else than reading logs."""


def pytest_output(**errors):
    """A pytest run in which each named test fails with its error."""
    lines = ["=" * 35 + " FAILURES " + "=" * 35]
    for test, error in errors.items():
        lines += [
            f"{'_' * 30} {test} {'_' * 30}",
            f"{_file_of(test)}:41: in {test}",
            "    check(result)",
            f"E   {error}",
        ]
    lines.append("=" * 27 + " short test summary info " + "=" * 28)
    lines += [f"FAILED {_file_of(test)}::{test} - {error}" for test, error in errors.items()]
    return "\n".join([*lines, f"{'=' * 25} {len(errors)} failed, 12 passed in 0.52s {'=' * 25}"])


def _file_of(test):
    return "tests/test_dates.py" if test == "test_parse_dates" else "tests/test_app.py"


# A change that adds the line on which `BUG` fails, and that of `COMPILE_ERROR`.
BUGGY = {"tests/test_dates.py": "pass\n" * 41, "src/parse.c": ";\n" * 12}
BUG_ERROR = "AssertionError: assert '2024-02-30' == '2024-03-01'"
FLAKE_ERROR = "AssertionError: assert 'pending' == 'delivered'"

BUG = pytest_output(test_parse_dates=BUG_ERROR)
FLAKE = pytest_output(test_delivery=FLAKE_ERROR)
FLAKE_AND_BUG = pytest_output(test_delivery=FLAKE_ERROR, test_parse_dates=BUG_ERROR)
NO_GPU = "RuntimeError: No HIP GPUs are available"
NETWORK = "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function.\nfatal: early EOF"
NO_MD5SUM = "./ci.sh: line 4: md5sum: command not found"
COMPILE_ERROR = "src/parse.c:12:5: error: implicit declaration of function 'pars_date'"
OUT_OF_MEMORY = "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 20.00 MiB."

# Annotations of cancelled jobs.
FAIL_FAST = 'The strategy configuration was canceled because "test._22" failed'
TIMED_OUT = "The job has exceeded the maximum execution time of 1h0m0s"
BY_A_PERSON = "The run was canceled by @maintainer."
NOT_ACQUIRED = "The job was not acquired by Runner of type hosted even after multiple attempts"
