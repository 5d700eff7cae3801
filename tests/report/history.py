"""Past jobs, in few words."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import create_engine

from bot.diagnosis.model import Cause, Diagnosis, Failure, JobFacts
from bot.store import grouping, jobs, repositories, tables
from bot.store.jobs import JobRecord, Origin
from bot.store.report import report_on
from bot.store.repositories import Repo

NOW = datetime(2030, 3, 15, 12, tzinfo=UTC).timestamp()
APP = Repo(1, 1, "acme/app", "main")


def failed(sha, text="boom", *, test=None, rule=None, blame="change", days_ago=0, minutes=10, **details):
    cause = Cause(1, text, "other", blame, rule, rule and rule.replace("-", " ").capitalize())
    failure = Failure(ascii((test, text)), text, "other", blame, test, rule)
    diagnosis = Diagnosis("failed", cause=cause, failures=(failure,), failed_tests=(test,) if test else ())
    return job(sha, "failure", diagnosis, days_ago, minutes, **details)


def retried(sha, test, days_ago=0):
    recovered = (Failure("fingerprint", "boom", "test", "change", test),)
    return job(sha, "success", Diagnosis("passed", recovered=recovered, flaky_tests=(test,)), days_ago)


def job(sha, conclusion, diagnosis, days_ago=0, minutes=10, url=None, **details):
    url, at = url or f"https://github.example/acme/app/job/{sha}", NOW - days_ago * 86400
    origin = Origin(sha, None, "someone", False, "main")
    return JobRecord(
        "", 1, "test", url, conclusion, origin, at, minutes * 60, diagnosis, JobFacts(), **details
    )


def report_of(*records, runs=(), days=30):
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        tables.metadata.create_all(connection, checkfirst=False)
        repositories.remember(connection, APP, NOW)
        for key, record in enumerate(records):
            jobs.save(connection, APP.id, replace(record, key=str(key)))
        for run_id, counts in enumerate(runs):
            jobs.count_runners(connection, APP.id, run_id, counts, NOW)
        while grouping.step(connection, APP, NOW):
            pass
        report = report_on(connection, APP, NOW, days)
    engine.dispose()
    return report
