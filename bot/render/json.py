"""The JSON that `whyred explain --json` prints: one object per job, on one line."""

import json
from dataclasses import asdict

from bot.diagnosis.frameworks.reproduce import command_of_job
from bot.diagnosis.model import Diagnosis, MovedVersion
from bot.render.titles import title_of_job


def diagnosis_json(diagnosis: Diagnosis, source: str, moved: tuple[MovedVersion, ...] = ()) -> str:
    cause = diagnosis.cause
    return json.dumps(
        {
            "source": source,
            "job": diagnosis.job,
            "outcome": diagnosis.outcome,
            "step": diagnosis.step,
            "truncated": diagnosis.truncated,
            "title": title_of_job(diagnosis),
            "cause": cause
            and {
                key: getattr(cause, key)
                for key in ("line", "text", "rule", "category", "blame", "advice", "veto")
            },
            "excerpt": [{"line": row.line, "text": row.text} for row in diagnosis.excerpt],
            "reproduce": command_of_job(diagnosis),
            "failed_tests": diagnosis.failed_tests,
            "flaky_tests": diagnosis.flaky_tests,
            "notes": [{"line": note.line, "text": note.text, "rule": note.rule} for note in diagnosis.notes],
            "hang": diagnosis.hang and asdict(diagnosis.hang),
            "moved_versions": [asdict(one) for one in moved],
        }
    )
