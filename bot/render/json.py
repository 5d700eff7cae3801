"""The JSON that `whyred explain --json` prints: one object per job, on one line."""

import json

from bot.diagnosis.model import Diagnosis


def diagnosis_json(diagnosis: Diagnosis, source: str) -> str:
    cause = diagnosis.cause
    return json.dumps(
        {
            "source": source,
            "job": diagnosis.job,
            "outcome": diagnosis.outcome,
            "step": diagnosis.step,
            "truncated": diagnosis.truncated,
            "cause": cause
            and {
                key: getattr(cause, key)
                for key in ("line", "text", "rule", "category", "blame", "advice", "veto")
            },
            "excerpt": [{"line": row.line, "text": row.text} for row in diagnosis.excerpt],
            "failed_tests": diagnosis.failed_tests,
            "flaky_tests": diagnosis.flaky_tests,
            "notes": [{"line": note.line, "text": note.text, "rule": note.rule} for note in diagnosis.notes],
        }
    )
