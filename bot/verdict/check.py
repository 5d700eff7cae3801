"""Whether the `whyred` check passes on one commit."""

from dataclasses import dataclass
from typing import Literal

from bot.rules.config import CheckConfig
from bot.rules.globs import matches_any
from bot.verdict.model import EXCUSES, Judgement, Verdict
from bot.verdict.summary import Summary

CHECK_NAME = "whyred"

Obstacle = Literal[
    "failures", "untested", "cancelled", "unreadable", "configuration", "approval",
    "running", "not_started", "expected",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class CheckResult:
    conclusion: Literal["success", "failure", "neutral"] | None  # None while it is pending
    obstacle: Obstacle | None = None
    names: tuple[str, ...] = ()  # of the jobs or patterns in the way

    @property
    def severity(self) -> int:
        return ("success", "neutral", None, "failure").index(self.conclusion)


def is_accepted(judgement: Judgement, config: CheckConfig) -> bool:
    excuses = judgement.excuses if judgement.verdict in EXCUSES else ()
    return judgement.case.waiver is not None or {judgement.verdict, *excuses} <= set(config.accept)


def conclude(summary: Summary, config: CheckConfig, *, has_waited: bool) -> CheckResult:
    """`has_waited` says that CI has had time to start."""
    if summary.broken_config:  # what is accepted and expected is then not known
        return CheckResult("failure", "configuration")
    if summary.running or summary.unread or summary.awaiting_approval:
        return CheckResult(None, "running", summary.waiting_for)
    missing = tuple(
        config.name_of(glob)
        for glob in config.expect
        if not any(matches_any(n, [glob]) for n in summary.reported)
    )
    failed, cancelled = _in_the_way(summary, config)
    if failed:
        return CheckResult("failure", "failures", failed)
    if summary.blocking_untested:
        return CheckResult("failure", "untested", tuple(one.name for one in summary.blocking_untested))
    if missing:
        return CheckResult(None, "expected", missing)
    if cancelled or summary.abandoned:
        return CheckResult("failure", "cancelled", cancelled)
    if summary.approval_expired:
        return CheckResult("failure", "approval")
    if summary.unreadable:
        return CheckResult("failure", "unreadable", summary.unreadable)
    if summary.not_started:
        return CheckResult(None, "not_started", summary.not_started)
    return CheckResult("success" if summary.has_results else "neutral" if has_waited else None)


def _in_the_way(summary: Summary, config: CheckConfig) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The jobs that failed and are not accepted, and those that were cancelled and not waived."""
    judged = [j for j in summary.counted if j.verdict is not Verdict.LEFT_OUT]
    left_out = [j.case for j in summary.counted if j.verdict is Verdict.LEFT_OUT and not j.case.waiver]
    failed = tuple(j.case.name for j in judged if not is_accepted(j, config))
    return failed, tuple(case.name for case in left_out if case.conclusion == "cancelled")
