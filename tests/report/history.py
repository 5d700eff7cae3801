"""Past jobs, in few words."""

from datetime import UTC, datetime

from bot.diagnosis.model import Cause, Diagnosis, Failure
from bot.insights.outcomes import JudgedJob, Outcome
from bot.insights.report import Past, PastJob, build_report
from bot.verdict.model import Verdict

NOW = datetime(2030, 3, 15, 12, tzinfo=UTC).timestamp()


def failed(sha, text="boom", *, test=None, rule=None, blame="change", days_ago=0, minutes=10, **details):
    cause = Cause(1, text, "other", blame, rule, rule and rule.replace("-", " ").capitalize())
    failure = Failure(f"{test}:{text}", text, "other", blame, test, rule)
    diagnosis = Diagnosis("failed", cause=cause, failures=(failure,), failed_tests=(test,) if test else ())
    return job(sha, "failure", diagnosis, days_ago, minutes, **details)


def retried(sha, test, days_ago=0):
    recovered = (Failure("fingerprint", "boom", "test", "change", test),)
    return job(sha, "success", Diagnosis("passed", recovered=recovered, flaky_tests=(test,)), days_ago)


def job(sha, conclusion, diagnosis, days_ago=0, minutes=10, url=None, **details):
    url = url or f"https://github.example/acme/app/job/{sha}"
    return PastJob(url, sha, conclusion, NOW - days_ago * 86400, minutes * 60, diagnosis, **details)


def outcome(name):
    return JudgedJob(1, "a", "test", "", NOW, Verdict.NEEDS_FIX, outcome=Outcome(name))


def report_of(*jobs, runs=(), days=30):
    return build_report("acme/app", Past(iter(jobs), runs), NOW, days)
