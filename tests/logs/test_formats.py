import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.logs import limits
from bot.logs.errors import UnreadableLog
from tests.support.examples import examples
from tests.support.joblogs import STAMP, diagnose, diagnose_bytes, failing, job, output_of, step, work

ERROR = "src/cart.c:7:3: error: unknown type name ‘total’"
LOG = failing([*work(2000), f"\x1b[31m{ERROR}\x1b[0m"])
PASSING = job(step("make", "done"))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def as_gh(name, log, step_name="UNKNOWN STEP"):
    return "".join(f"{name}\t{step_name}\t{line}\n" for line in log.splitlines())


FORMS = {
    "plain": LOG.encode(),
    "BOM on any line": LOG.replace(STAMP, "\ufeff" + STAMP).encode(),
    "CRLF": LOG.replace("\n", "\r\n").encode(),
    "CR": LOG.replace("\n", "\r").encode(),
    "UTF-16": LOG.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a BOM": LOG.encode("utf-16-be"),
    "UTF-16 that starts with a symbol": ("✓ 测试" + LOG).encode("utf-16-le"),
    "UTF-32": LOG.encode("utf-32"),
    "UTF-32 without a BOM": LOG.encode("utf-32-be"),
    "a lone surrogate": ("\ud800" + LOG).encode("utf-16", "surrogatepass"),
    "stray bytes": LOG.encode().replace(b"number 7", b"number \xff\xe9"),
    "a stray NUL first": b"\0" + LOG.encode(),
    "trailing spaces": LOG.replace("\n", "  \n").encode(),
    "no-break spaces": LOG.replace("unknown type", "unknown\xa0type").encode(),
    "gzip": gzip.compress(LOG.encode()),
    "no timestamps": LOG.replace(STAMP, "").encode(),
    "no last newline": LOG.rstrip().encode(),
    "newlines became spaces": LOG.replace("\n", " ").encode(),
    "newlines dropped": LOG.replace("\n", "").encode(),
    "gh": as_gh("build", LOG.replace("\x1b", "^[")).encode(),
    "gh from PowerShell": as_gh("build", LOG).replace("\n", "\r\n").encode("utf-16"),
    "zip": zipped({"0_build.txt": LOG, "build/1_Set up job.txt": "x", "build/system.txt": "x"}),
    "zip of steps": zipped(
        {"build/10_Run.txt": LOG.partition("\n")[2], "build/1_Set up job.txt": LOG.partition("\n")[0] + "\n"}
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    (found,) = diagnose_bytes(FORMS[form])
    assert (found.outcome, found.step, found.cause.line, found.cause.text) == (
        "failed",
        "Run ./ci.sh",
        2006,
        ERROR,
    )


def test_gh_output_has_several_jobs_numbered_as_in_the_file():
    first, second = diagnose_bytes((as_gh("lint", PASSING) + as_gh("build (3.12)", LOG, "Compile")).encode())
    assert (first.job, first.outcome, first.cause) == ("lint", "passed", None)
    assert (second.job, second.step) == ("build (3.12)", "Compile")
    assert second.cause.line == 2006 + PASSING.count("\n")


def test_a_zip_has_one_answer_per_job():
    found = diagnose_bytes(zipped({"1_build.txt": LOG, "0_lint.txt": PASSING}))
    assert [(one.job, one.outcome) for one in found] == [("lint", "passed"), ("build", "failed")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n\n", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"\xfd7zXZ\x00abc", "compressed with xz"),
        (b"\x1f\x8bnonsense, and more of it", "gzip data is damaged"),
        (b"PK\x03\x04nonsense", "zip cannot be read"),
        (zipped({"a.png": "x"}), "no .txt or .log"),
    ],
)
def test_what_is_no_log_is_refused_by_name(data, message):
    with pytest.raises(UnreadableLog, match=message):
        diagnose_bytes(data)


@pytest.mark.parametrize("form", ["plain", "gzip", "UTF-16", "gh", "zip"])
def test_a_log_past_the_limit_is_truncated(form, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LOG_BYTES", 40_000)
    (found,) = diagnose_bytes(FORMS[form])
    assert found.truncated and found.outcome != "passed"


def test_a_download_that_stopped_early_is_truncated():
    (found,) = diagnose_bytes(FORMS["gzip"][:-200])
    assert found.truncated


def test_a_zip_that_expands_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ZIP_BYTES", 1000)
    with pytest.raises(UnreadableLog, match="expands to more than"):
        diagnose_bytes(FORMS["zip"])


@pytest.mark.parametrize("text", ["Dear reader,\nno error is ever missing from this letter.\n", "a,b\n1,2\n"])
def test_text_that_shows_no_failure_has_no_cause(text):
    (found,) = diagnose_bytes(text.encode())
    assert (found.outcome, found.cause) == ("unknown", None)


def travis(command, output, code):
    ending = f'The command "{command}" exited with {code}.'
    return f"travis_time:start:0a\r\x1b[0K$ {command}\r\n{output}\r\n{ending}\r\n"


OTHER_SYSTEMS = {
    "make": travis("./setup", "error: no cache", 0)
    + travis("make", ERROR, 2)
    + "Done. Your build exited with 1.\n",
    "make all": "section_start:1:step_script\r\x1b[0K\x1b[32;1m$ ./setup\x1b[0;m\nerror: no cache\n"
    f"\x1b[32;1m$ make all\x1b[0;m\n{ERROR}\nRunning after_script\n\x1b[32;1m$ ./tidy\x1b[0;m\n"
    "tidy: command not found\n\x1b[31;1mERROR: Job failed: exit code 2\n",
    "Build": f"[Pipeline] {{ (Fetch)\nerror: no cache\n[Pipeline] {{ (Build)\n+ make\n"
    f"{ERROR}\n[Pipeline] {{ (Ship)\n"
    'Stage "Ship" skipped due to earlier failure(s)\nERROR: script returned exit code 2\nFinished: FAILURE\n',
    "Compile": "### `Linux / Compile / Shell Script`\nError in `sh` step, with arguments `make`.\n```\n"
    f"script returned exit code 2\n```\n<details><summary>Build log</summary>\n\n"
    f"```\n+ make\n{ERROR}\n```\n</details>\n",
}


@pytest.mark.parametrize("step_name", OTHER_SYSTEMS)
def test_travis_gitlab_and_jenkins(step_name):
    (found,) = diagnose_bytes(OTHER_SYSTEMS[step_name].encode())
    assert (found.outcome, found.step, found.cause.text) == ("failed", step_name, ERROR)


def test_every_failed_stage_of_a_jenkins_check_counts():
    outage = "### `Docs / Shell Script`\nError in `sh` step.\ncurl: (28) Connection timed out\n"
    found = diagnose(OTHER_SYSTEMS["Compile"] + outage, conclusion="failure")
    assert [failure.blame for failure in found.failures] == ["change", "infra"]


def test_an_outage_in_a_cut_log_excuses_nothing():
    cut = (
        "Error in sh step.\nscript returned exit code 1\nOSError: Network is unreachable\nOutput truncated.\n"
    )
    found = diagnose(cut, conclusion="failure")
    assert found.truncated and found.cause.blame == "unclear"


@pytest.mark.parametrize("size", [700, 1111, 4096])
def test_the_size_of_a_block_does_not_change_the_answer(size, monkeypatch):
    log = job(step("make\n" * 60, work(9)), step("pytest", output_of("pytest"), 1))
    whole = diagnose(log)
    monkeypatch.setattr(limits, "BLOCK_BYTES", size)
    assert diagnose(log) == whole


PIECES = [
    *(line.encode() for line in LOG.splitlines()[:5] + LOG.splitlines()[-4:]),
    *(line.encode() for log in OTHER_SYSTEMS.values() for line in log.split("\n")),
    *(line.encode() for line in output_of("pytest-no-traceback")),
    b"##[error]The operation was canceled.",
    b"job\tstep\t" + STAMP.encode(),
    *[b"\n"] * 40,
]


@examples(300)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=6), max_size=60).map(b"".join))
def test_any_bytes_get_a_bounded_answer_or_a_refusal(data):
    try:
        answers = diagnose_bytes(data)
    except UnreadableLog:
        return
    for found in answers:
        assert len(found.excerpt) <= 30 and len(found.brief) <= 10
        assert all(len(line.text) <= 500 and "\x1b" not in line.text for line in found.excerpt)
        assert found.cause is None or found.cause.line in [line.line for line in found.excerpt]
