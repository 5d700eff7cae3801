"""The App's verdicts, hidden in its comment, for `whyred status`, which has no history of its own."""

import base64
import hashlib
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import BaseModel

from bot.render.entries import Entry
from bot.render.markup import plain
from bot.render.reasons import reasons
from bot.verdict.facts import Waiver
from bot.verdict.model import EXCUSES, Confidence, Judgement, Verdict
from bot.verdict.summary import Summary
from bot.verdict.untested import Untested

_KEY_CHARS = 8
_WAIVERS_KEPT = 1_000
_MAX_BYTES = 2_000_000
_EMBEDDED = re.compile(r"\n<!-- whyred:verdicts ([\w+/=]+) -->\s*\Z")

# A verdict, with its reasons and its jobs' keys.
_Entry = tuple[Verdict, list[str], list[str]]


class AppVerdicts(BaseModel):
    """Other releases read this, so a new field needs a default."""

    sha: str
    queue_sha: str | None = None
    entries: list[_Entry]
    likely: list[int] = []  # the entries whose verdict is not confirmed
    curable: list[int] | None = None  # the entries that a re-run could cure
    waived_entries: dict[int, str] = {}  # who waived each
    waived: dict[str, str] = {}  # who waived what was not tested, by a hash of its name

    def with_waiver(self, untested: Untested) -> Untested:
        return replace(untested, waived_by=self.waived.get(_hashed(untested.name)))

    def has(self, judgement: Judgement) -> bool:
        return self._entry(judgement) is not None

    def applied_to(self, judgement: Judgement) -> Judgement:
        if (entry := self._entry(judgement)) is None:
            return judgement
        verdict, said, _ = entry
        own = () if verdict is judgement.verdict else ("The App's history of this repository says so.",)
        is_sure = verdict in (Verdict.NEEDS_FIX, *EXCUSES)
        confidence: Confidence = "likely" if self.entries.index(entry) in self.likely else "confirmed"
        failures, login = judgement.failures, self.waived_entries.get(self.entries.index(entry))
        if self.curable is not None:
            may_rerun = self.entries.index(entry) in self.curable
            failures = tuple(replace(one, may_rerun=may_rerun) for one in failures)
        return replace(
            judgement,
            case=replace(judgement.case, waiver=Waiver(login, "see the App's comment"))
            if login
            else judgement.case,
            failures=failures,
            verdict=verdict,
            confidence=confidence if is_sure else None,
            recalled=tuple(said) or own,
        )

    def _entry(self, judgement: Judgement) -> _Entry | None:
        return next((entry for entry in self.entries if _key(judgement) in entry[2]), None)


def _key(judgement: Judgement) -> str:
    case = judgement.case
    return case.key[:_KEY_CHARS] or str(case.run_id)


def _hashed(name: str) -> str:
    return hashlib.sha256(ascii(name).encode()).hexdigest()[:_KEY_CHARS]


def embed(summary: Summary, entries: Sequence[Entry], *, with_reasons: bool) -> str:
    verdicts = AppVerdicts(
        sha=summary.sha,
        queue_sha=next((j.case.sha for j in summary.judgements if j.case.in_merge_queue), None),
        waived={
            _hashed(one.name): one.waived_by for one in summary.untested[:_WAIVERS_KEPT] if one.waived_by
        },
        likely=[at for at, entry in enumerate(entries) if entry.first.confidence == "likely"],
        waived_entries={
            at: one.login for at, entry in enumerate(entries) if (one := entry.first.case.waiver)
        },
        curable=[at for at, entry in enumerate(entries) if entry.first.may_rerun],
        entries=[
            (
                entry.first.verdict,
                [plain(reason) for reason in reasons(entry.first)] if with_reasons else [],
                list(map(_key, entry.judgements)),
            )
            for entry in entries
        ],
    )
    packed = base64.b64encode(
        zlib.compress(
            verdicts.model_dump_json(
                exclude={
                    name for name in ("waived", "waived_entries", "likely") if not getattr(verdicts, name)
                }
            ).encode()
        )
    )
    return f"<!-- whyred:verdicts {packed.decode()} -->"


def read_embedded(comment: str) -> AppVerdicts | None:
    if found := _EMBEDDED.search(comment):
        with suppress(ValueError, zlib.error):
            return AppVerdicts.model_validate_json(
                zlib.decompressobj().decompress(base64.b64decode(found[1]), _MAX_BYTES)
            )
    return None
