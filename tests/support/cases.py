"""The facts that `decide` takes, made by hand."""

from bot.diagnosis.model import Cause, Diagnosis, Failure, Line
from bot.rules.config import RepoConfig
from bot.verdict.change import Change, ChangedFile
from bot.verdict.decide import decide
from bot.verdict.facts import BaseResult, Case, Facts, Sighting

GREEN_BASE = BaseResult("main", "passed")


def failure(fingerprint="f1", blame="change", category="test", **details):
    """By default it is what its blame suggests: a bug in the code, or an outage in a download."""
    nature = {
        "change": {"deterministic": True, "in_code": True},
        "infra": {"transient": True, "phase": "download"},
    }.get(blame, {})
    return Failure(
        fingerprint, details.pop("text", f"error {fingerprint}"), category, blame, **nature | details
    )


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


def change(patches):
    """From {path: patch}."""
    return Change(
        tuple(ChangedFile(path, "modified", patch) for path, patch in patches.items()), all_listed=True
    )


SOME_CODE = change({"src/colours.py": "+RED = 1"})


def judge_all(cases, config=None, change=SOME_CODE):
    return decide(Facts("", 0, tuple(cases), change), config or RepoConfig())


def judge(case, config=None, change=SOME_CODE):
    return judge_all([case], config, change)[0]


def sightings(*authors, fork=False, **details):
    return tuple(
        Sighting(f"{number:040x}", author, number, fork, "http://127.0.0.1/job", 0, **details)
        for number, author in enumerate(authors, 1)
    )
