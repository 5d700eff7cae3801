"""The check run on a pull request that changes the configuration."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from bot.render.markup import clean, code, link, paragraphs, prose
from bot.render.phrases import count, label, some_of
from bot.rules.loader import Problem
from bot.verdict.model import Judgement

MAX_ANNOTATIONS = 50  # what GitHub takes in one request
MAX_LISTED_CHARS = 45_000  # a summary holds 65,535


@dataclass(frozen=True, slots=True)
class Trial:
    """What a proposed file would do in one repository."""

    repo: str
    # Each pair is a recent failure as judged now, and as it would be (None: ignored).
    replayed: tuple[tuple[Judgement, Judgement | None], ...] = ()
    mistake: str | None = None  # that its configuration would then have
    was_read: bool = True

    @property
    def changed(self) -> int:
        return sum(then is None or then.verdict is not now.verdict for now, then in self.replayed)


def mistakes_output(path: str, problems: Sequence[Problem]) -> dict[str, Any]:
    shown = problems[:MAX_ANNOTATIONS]
    return {
        "title": f"{count(len(problems), 'mistake')} in {path}",
        "summary": "\n".join(f"- Line {max(p.line, 1)}: {prose(p.message, 300)}" for p in shown),
        "annotations": [
            {
                "path": path,
                "start_line": max(problem.line, 1),
                "end_line": max(problem.line, 1),
                "annotation_level": "failure",
                "message": clean(problem.message, 1000),
            }
            for problem in shown
        ],
    }


def trial_output(
    trials: Sequence[Trial], unnamed: Sequence[Trial], home: str, *, breaks_another: bool
) -> dict[str, Any]:
    """`home` has the pull request. The `unnamed` are only counted. `breaks_another`: a private one."""
    broken = [f"- {code(trial.repo)}: {prose(trial.mistake, 300)}" for trial in trials if trial.mistake]
    if broken or breaks_another:
        rest = "The server's log names the repositories that cannot be named here." * breaks_another
        said = "With this change, a configuration that inherits from here could not be used."
        return {
            "title": "It would break what inherits it",
            "summary": paragraphs(said, _listed(broken), rest),
        }
    replayed = sum(len(trial.replayed) for trial in (*trials, *unnamed))
    changed, tried = sum(trial.changed for trial in (*trials, *unnamed)), count(replayed, "recent failure")
    changes = [line for trial in trials for line in _changes(trial, is_home=trial.repo == home)]
    changes[:0] = _counted_changes(unnamed)
    others = [code(trial.repo) for trial in trials if trial.repo != home and trial.was_read]
    if in_private := sum(trial.was_read for trial in unnamed):
        others.insert(0, f"{in_private:,} private")
    unread = [code(trial.repo) for trial in trials if not trial.was_read]
    return {
        "title": f"Valid; {count(changed, 'verdict')} of {tried} would change" if replayed else "Valid",
        "summary": paragraphs(
            "The file is valid and its examples pass. It takes effect once it is on the default branch.",
            f"Tried on the repositories that inherit it: {some_of(others, 30)}." if others else None,
            f"Not tried on {some_of(unread, 30)}, whose configuration cannot be used." if unread else None,
            f"Replayed on {tried}:" if replayed else "There are no recent failures to replay it on.",
            _listed(changes) or ("Nothing would change." if replayed else None),
        ),
    }


def _changes(trial: Trial, *, is_home: bool) -> list[str]:
    where = "" if is_home else f"{code(trial.repo)}, "
    return [
        f"- {where}{link(code(now.case.name), now.case.url)}: {_outcome(now)} → {_outcome(then)}"
        + (f"\n  {code(then.failure.text)}" if then and then.failure else "")
        for now, then in trial.replayed
        if _outcome(now) != _outcome(then)
    ]


def _counted_changes(trials: Sequence[Trial]) -> list[str]:
    pairs = Counter((_verdict(now), _verdict(then)) for trial in trials for now, then in trial.replayed)
    return [
        f"- {count(times, 'failure')} in private repositories: {now} → {then}"
        for (now, then), times in pairs.most_common()
        if now != then
    ]


def _listed(lines: Sequence[str]) -> str:
    fitting = sum(size <= MAX_LISTED_CHARS for size in accumulate(len(line.encode()) + 1 for line in lines))
    rest = [f"- and {len(lines) - fitting} more"] if fitting < len(lines) else []
    return "\n".join([*lines[:fitting], *rest])


def _outcome(judgement: Judgement | None) -> str:
    rule = judgement.failure.rule if judgement and judgement.failure else None
    return _verdict(judgement) + (f" (rule {code(rule)})" if rule else "")


def _verdict(judgement: Judgement | None) -> str:
    return f"**{label(judgement.verdict).words.lower() if judgement else 'ignored'}**"
