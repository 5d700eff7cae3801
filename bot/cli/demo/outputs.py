"""What the demo's jobs print."""

from bot.sandbox import Step


def pytest_output(file: str, line: int, test: str, statement: str, error: str) -> str:
    return f"""\
============================= test session starts ==============================
collected 48 items

{file} ......F.........................                       [100%]

=================================== FAILURES ===================================
{f" {test} ":_^80}
{file}:{line}: in {test}
    {statement}
E   {error}
=========================== short test summary info ============================
FAILED {file}::{test} - {error}
========================= 1 failed, 47 passed in 3.21s =========================
"""


def _failing(name: str, run: str, output: str, exit_code: int = 1, tzdata: str = "2025.1") -> list[Step]:
    # The install step prints an error and passes, as real ones do.
    install = (
        "ERROR: pip's dependency resolver does not currently take into account all the packages that are "
        "installed. This behaviour is the source of the following dependency conflicts.\n"
        f"Successfully installed acme-calendar-1.4.0 tzdata-{tzdata}"
    )
    return [
        Step("Install", run="pip install .", output=install),
        Step(name, "failure", run=run, output=output, exit_code=exit_code),
    ]


PASSING = [Step("Run", run="./ci.sh", output="Successfully installed tzdata-2025.1")]
BUG = _failing(
    "Run tests",
    "pytest --tb=short",
    pytest_output(
        "tests/test_dates.py",
        41,
        "test_parse_dates",
        'assert next_day("2024-02-29") == "2024-03-01"',
        "AssertionError: assert '2024-02-30' == '2024-03-01'",
    ),
    tzdata="2025.2",
)
FLAKE = _failing(
    "Run tests",
    "pytest --tb=short tests/test_reminders.py",
    pytest_output(
        "tests/test_reminders.py",
        88,
        "test_reminder_is_sent",
        'assert reminder.state == "sent"',
        "AssertionError: assert 'queued' == 'sent'",
    ),
)
NO_GPU = _failing("Check the GPU", "rocminfo", "ROCk module is NOT loaded, possibly no GPU devices")
GPU_TEST_EXIT = _failing("Run tests", "ci/test.sh", "test_leap_kernels 1/1 failed! Received signal: SIGIOT")
NO_ACTION = [
    Step(
        "Set up job",
        "failure",
        output="##[error]Failed to download action 'https://api.github.example/repos/acme/lint/tarball/v1'. "
        "Error: The request was canceled due to the configured HttpClient.Timeout of 100 seconds elapsing.",
    )
]
NO_MD5SUM = _failing("Make the cache key", "ci/key.sh", "ci/key.sh: line 7: md5sum: command not found", 127)
OUTAGE = _failing(
    "Fetch holidays",
    "python ci/holidays.py",
    "Traceback (most recent call last):\n"
    '  File "ci/holidays.py", line 12, in <module>\n'
    "    save(feed.holidays())\n"
    "holidays.FeedError: the holiday feed returned an empty calendar",
)
OUT_OF_MEMORY = _failing(
    "Build", "make -j16", "c++: fatal error: Killed signal terminated program cc1plus", 2
)
EXPERIMENT = _failing("Run tests", "pytest", "ModuleNotFoundError: No module named 'zoneinfo_compat'")
SILENT = _failing("Package", "./package.sh", "")
CONFLICT = [
    Step(
        "Install",
        "failure",
        run="pip install -r docs/requirements.txt",
        output="ERROR: Cannot install calendar-theme==2.1 and sphinx==9.0 because these package versions "
        "have conflicting dependencies.",
    )
]
HANG = _failing("Sync", "ci/sync.sh", "RuntimeError: the sync watchdog fired after 600 s")
LEAK = _failing(
    "Run tests",
    "pytest --tb=short",
    pytest_output(
        "tests/test_export.py", 17, "test_export", "assert not open_files()", "AssertionError: 1 file is open"
    ),
)
