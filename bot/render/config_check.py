"""The check run on a pull request that changes the configuration."""

from collections.abc import Sequence
from typing import Any

from bot.render.markup import clean, code, link, paragraphs, prose
from bot.render.phrases import count, label
from bot.rules.loader import Problem
from bot.verdict.model import Judgement

MAX_ANNOTATIONS = 50  # what GitHub takes in one request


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


def replay_output(replayed: Sequence[tuple[Judgement, Judgement | None]]) -> dict[str, Any]:
    """Each pair is a recent failure as judged now, and as it would be (None: ignored)."""
    changes = [
        f"- {link(code(now.case.name), now.case.url)}: {_outcome(now)} → {_outcome(then)}"
        + (f"\n  {code(then.failure.text)}" if then and then.failure else "")
        for now, then in replayed
        if _outcome(now) != _outcome(then)
    ]
    changed = sum(then is None or then.verdict is not now.verdict for now, then in replayed)
    tried = count(len(replayed), "recent failure")
    return {
        "title": f"Valid; {count(changed, 'verdict')} of {tried} would change" if replayed else "Valid",
        "summary": paragraphs(
            "The file is valid and its examples pass. It takes effect once it is on the default branch.",
            f"Replayed on {tried}:" if replayed else "There are no recent failures to replay it on.",
            "\n".join(changes) or ("Nothing would change." if replayed else None),
        ),
    }


def _outcome(judgement: Judgement | None) -> str:
    if judgement is None:
        return "**ignored**"
    rule = judgement.failure and judgement.failure.rule
    return f"**{label(judgement.verdict).words.lower()}**" + (f" (rule {code(rule)})" if rule else "")
