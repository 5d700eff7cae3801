"""Triage's input, made by hand."""

from bot.diagnosis.model import Cause, Diagnosis, Failure, Line
from bot.verdict.model import Case, Sighting


def failure(fingerprint="f1", blame="change", category="test", **details):
    return Failure(fingerprint, details.pop("text", f"error {fingerprint}"), category, blame, **details)


def case(*failures, name="test", diagnosis=None, **details):
    first = failures[0] if failures else None
    found = Diagnosis(
        **{
            "outcome": "failed",
            "cause": first and Cause(7, first.text, first.category, first.blame, first.rule),
            "brief": (Line(7, first.text),) if first else (),
            "failures": failures,
        }
        | (diagnosis or {})
    )
    url = "http://127.0.0.1/acme/app/actions/runs/1/job/2"
    return Case(
        **{"name": name, "url": url, "conclusion": "failure", "diagnosis": found, "at": 0, "run_id": 1}
        | details
    )


def sightings(*authors, fork=False):
    return tuple(
        Sighting(f"{number:040x}", author, number, fork, "http://127.0.0.1/job", 0)
        for number, author in enumerate(authors, 1)
    )
