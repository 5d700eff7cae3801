import gzip
import io
import json
import re
import tarfile

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.logs import limits
from tests.support.joblogs import FIXTURES, STAMP, diagnose_bytes, failing, fixture, job, output_of, step

REPORT = (FIXTURES.parent / "reports" / "pytest.xml").read_text(encoding="utf-8")
DISCOUNT = "tests/test_shop.py::test_discount"
RUN = {
    "0_build.txt": fixture("rustc"),
    "1_lint.txt": job(step("ruff check")),
    "build/1_Set up job.txt": "Current runner version: '2.336.0'\n",
    "build/2_Run cargo.txt": fixture("rustc"),
    "build/system.txt": "Waiting for a runner\n",
    "test/1_Set up job.txt": "Current runner version: '2.336.0'\n",
    "test/10_Post.txt": "Post job cleanup.\n",
    "test/2_Run pytest.txt": fixture("pytest"),
}


def explain(*arguments, stdin=None):
    return CliRunner().invoke(app, ["explain", *map(str, arguments)], input=stdin)


def answers(*arguments, stdin=None):
    return [json.loads(line) for line in explain("--json", *arguments, stdin=stdin).stdout.splitlines()]


def folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def tarred(files, mode="w:gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
        link = tarfile.TarInfo("link.log")
        link.type, link.linkname = tarfile.SYMTYPE, "elsewhere.log"
        archive.addfile(link)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [REPORT.encode(), REPORT.encode("utf-16"), gzip.compress(REPORT.encode()), tarred({"r/a.xml": REPORT})],
    ids=["plain", "UTF-16", "gzip", "tar"],
)
def test_a_report(data):
    (found,) = answers("-", stdin=data)
    assert found["outcome"] == "failed" and DISCOUNT in found["failed_tests"]


def test_a_broken_report_does_not_lose_the_log(tmp_path):
    result = explain(folder(tmp_path, {"a.xml": REPORT[:900], "b.log": fixture("rustc")}))
    assert result.exit_code == 2 and "rust-compile-error" in result.stdout
    assert "a.xml: the report is cut short or is not valid XML" in result.stderr


def test_reports_beside_one_log_are_that_jobs(tmp_path):
    folder(tmp_path, {"job.log": failing(""), "report.xml": REPORT})
    for sources in ([tmp_path], [tmp_path / "report.xml", tmp_path / "job.log"]):
        assert explain(*sources).stdout.count("✗ failed") == 1
        assert [DISCOUNT in found["failed_tests"] for found in answers(*sources)] == [True, True]


def test_beside_two_logs_or_a_passing_one_they_stand_alone(tmp_path):
    folder(tmp_path, {"a.log": job(step("make")), "b.log": failing(""), "report.xml": REPORT})
    assert [bool(found["failed_tests"]) for found in answers(tmp_path)] == [False, False, True]
    assert DISCOUNT in explain(tmp_path / "a.log", tmp_path / "report.xml").stdout


def test_a_folder(tmp_path):
    log = fixture("rustc")
    logs = {"a/console": log, "a/z.LOG": log, "b.log.gz": gzip.compress(log.encode())}
    others = {"shot.png": "png", "empty.log": "", "pom.xml": '<?xml version="1.0"?><project/>'}
    folder(tmp_path, logs | others | {".git/x.log": log, "core": b"\0\1\2" * 99})
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    result = explain(tmp_path)
    assert [found["source"] for found in answers(tmp_path)] == [str(tmp_path / name) for name in logs]
    assert result.exit_code == 0
    assert re.fullmatch(r"whyred: skipped what is no log or test report: .* and 1 more\n", result.stderr)


def test_a_folder_without_logs(tmp_path):
    result = explain(folder(tmp_path, {"shot.png": "png"}))
    assert result.exit_code == 2 and "holds no log or test report" in result.stderr


@pytest.mark.parametrize("mode", ["w", "w:gz", None])
def test_a_runs_unpacked_archive_has_one_answer_per_job(tmp_path, mode):
    files = {f"./logs_1/{name}": text for name, text in RUN.items()}
    found = answers("-", stdin=tarred(files, mode)) if mode else answers(folder(tmp_path, files))
    assert [one["cause"] and one["cause"]["category"] for one in found] == ["build", None, "test"]


def test_a_tar_is_bounded(monkeypatch):
    assert "tar cannot be read" in explain("-", stdin=tarred(RUN, "w")[:1000]).stderr
    monkeypatch.setattr(limits, "MAX_ZIP_ENTRIES", 3)
    assert "the tar has more than 3 files" in explain("-", stdin=tarred(RUN)).stderr


@pytest.mark.parametrize(
    "start",
    [
        "Mon, 05 Jan 2026 12:00:01 GMT ",
        "Mon, 05 Jan 2026 12:00:01 GMT\n",
        "Mon, 05 Jan 2026 12:00:01 GMT\r\n",
        "[ci.yml/test]   | ",
        "[/test]   | ",
        "[Build & test/unit (3.11)   ]   | ",
    ],
)
@pytest.mark.parametrize("name", ["pytest", "jest", "rustc"])
def test_githubs_page_and_act_read_as_the_raw_log(name, start):
    def read(start):
        (found,) = diagnose_bytes("".join(f"{start}{line}\n" for line in output_of(name)).encode())
        return found.cause.line, found.cause.rule, found.failed_tests

    assert read(start) == read(STAMP)
