"""With no diff, `explain` blames an outage on infrastructure unless it gives a reason not to."""

import io
import json

import pytest

from bot.diagnosis.baseline import Baseline
from bot.render.explanation import diagnosis_markdown
from bot.render.json import diagnosis_json
from bot.render.terminal import diagnosis_text
from tests.support.joblogs import diagnose, failing, job, step, work

OUTAGE = "curl: (56) Recv failure: Connection reset by peer"
FAKED = "FAILED t.py::test_retry - HTTPError: 503 Server Error: Unavailable for url: https://api.acme.io/"
PASSED_WITH_IT = Baseline.from_log(io.BytesIO(job(step("./ci.sh", OUTAGE)).encode()))
OWN_RESET = "read tcp 127.0.0.1:50122->127.0.0.1:8080: read: connection reset by peer"


@pytest.mark.parametrize(
    ("log", "more", "reason"),
    [
        (failing(FAKED), {}, "code may have been running"),
        (failing(OWN_RESET), {}, "code may have been running"),
        (
            failing("t.py::test_a PASSED\nFAILED t.py::test_b - RuntimeError: No HIP GPUs are available"),
            {},
            "code may",
        ),
        (failing(OUTAGE), {"baseline": PASSED_WITH_IT}, "the passing log has this error too"),
        (failing([OUTAGE, *work(100)]), {}, "the step went on"),
        (failing([OUTAGE, "error: the widget is bent"]), {}, "not what stopped the step"),
        (
            failing("request to https://npm-proxy.acme.io/a.tgz failed, reason: connect ETIMEDOUT"),
            {},
            "private",
        ),
        (failing(OUTAGE), {"truncated": True}, "a part of the log is missing"),
        (failing(["./ci.sh: line 3: jq: command not found", *work(30), OUTAGE]), {}, "another failure"),
    ],
    ids=range(9),
)
def test_a_veto_gives_its_reason(log, more, reason):
    cause = diagnose(log, **more).cause

    assert (cause.blame, cause.advice) == ("unclear", None)
    assert reason in cause.veto


def test_explain_prints_the_reason_in_every_format():
    found = diagnose(failing(OWN_RESET))
    reason = "the project's code may have been running, and may have caused it"

    assert json.loads(diagnosis_json(found, "-"))["cause"]["veto"] == reason
    assert f"but {reason}." in diagnosis_markdown(found)
    assert f"but {reason}." in diagnosis_text(found, "-").plain


@pytest.mark.parametrize("output", [OUTAGE, "error: the widget is bent"])
def test_without_a_veto_there_is_no_reason(output):
    assert diagnose(failing(output)).cause.veto is None


@pytest.mark.parametrize(
    "output",
    [
        [OWN_RESET, *work(20), "Error: socket hang up"],
        [OWN_RESET, *work(20), "read tcp 10.1.0.4:50122->203.0.113.9:443: read: connection reset by peer"],
        ["GET localhost:8000/cart: 502 Bad Gateway", *work(20), "Error: 502 Bad Gateway"],
        ["Error: connect ETIMEDOUT 127.0.0.1:5432"],
        ["FAILED t.py::test_a - ReadTimeoutError: host='localhost' for https://api.acme.io/: Read timed out"],
    ],
)
def test_the_same_error_about_an_own_host_excuses_nothing_in_its_step(output):
    assert {failure.blame for failure in diagnose(failing(output)).failures} == {"unclear"}


@pytest.mark.parametrize(
    ("line", "fingerprint"),
    [
        (
            "Error: request to http://localhost:3000/a.js failed, reason: read ECONNRESET",
            "7d59ef9f32e0fd305d26",
        ),
        ("Error: connect ETIMEDOUT 127.0.0.1:5432", "ae6be8b5313ec65021c2"),
        ("HTTPError: 502 Server Error: Bad Gateway for url: http://localhost:8000/", "9f4d06cfc39259880639"),
        ("Error: request to http://localhost:3000/ failed, reason: socket hang up", "19d7677b58324d339f75"),
        ("pack.rb:3:in `fetch': key not found: :name (KeyError)", "6cd86b2581b93c500484"),
    ],
)
def test_an_error_is_still_found_by_the_fingerprint_that_it_had_before_a_rule_knew_it(line, fingerprint):
    found = diagnose(failing(line))

    assert found.cause.rule and fingerprint in found.failures[0].fingerprints
