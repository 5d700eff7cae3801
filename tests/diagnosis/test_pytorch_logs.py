"""Real PyTorch and ROCm logs, which are not part of the repository."""

from pathlib import Path

import pytest

from tests.support.joblogs import diagnose_bytes

FOLDER = Path(__file__).parents[3] / "shared" / "logs" / "pytorch"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="needs ../shared/logs/pytorch")


def diagnosis_of(name):
    (found,) = diagnose_bytes((FOLDER / f"{name}.gz").read_bytes())
    return found


def test_a_passing_job_has_pips_conflict_as_a_note():
    found = diagnosis_of("linux-inductor.log")
    assert (found.outcome, found.cause) == ("passed", None)
    assert (8509, "pip-resolver-warning") in [(note.line, note.rule) for note in found.notes]


def test_a_passing_job_with_lost_newlines_has_flaky_tests_and_notes():
    found = diagnosis_of("macos-tests-one-line.log")
    assert (found.outcome, found.cause, found.failed_tests) == ("passed", None, ())
    assert len(found.flaky_tests) == 7
    assert {"md5sum-missing", "pip-resolver-warning"} <= {note.rule for note in found.notes}


def test_a_passing_build_full_of_the_word_error():
    found = diagnosis_of("rocm-build-one-line.log")
    assert (found.outcome, found.cause) == ("passed", None)


def test_a_jenkins_check_names_its_stage():
    found = diagnosis_of("jenkins-rocm-check.txt")
    assert (found.outcome, found.truncated) == ("failed", True)
    assert "pytorch_inductor" in found.step
    assert found.cause.line in (*range(37, 44), *range(718, 721))
    assert "3 tests failed" in found.cause.text
    assert all(failure.blame != "infra" for failure in found.failures)


def test_a_trace_is_not_a_job():
    found = diagnosis_of("compile-trace.log")
    assert (found.outcome, found.cause) == ("unknown", None)
    assert "tlparse" in found.notes[0].advice
