"""Each head's newest assessment: its facts, and the verdicts and reasons that they gave."""

import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, select

from bot.logs.redact import redact
from bot.render.entries import title_for
from bot.render.markup import plain
from bot.render.phrases import base_result
from bot.render.reasons import reasons
from bot.render.suspects import why
from bot.store.database import put
from bot.store.tables import assessments
from bot.verdict.change import Change
from bot.verdict.facts import Facts
from bot.verdict.model import Confidence, Judgement, Verdict

_FACTS = TypeAdapter(Facts)
_CHANGE = TypeAdapter(Change)


@dataclass(frozen=True, slots=True)
class StoredVerdict:
    key: str
    name: str
    url: str
    verdict: Verdict
    confidence: Confidence | None
    reasons: list[str]
    title: str = ""  # of the failure that decided it
    suspects: tuple[tuple[str, str | None], ...] = ()  # each as a sentence, with its URL
    on_base: str = ""  # how the job did there


_VERDICTS = TypeAdapter(list[StoredVerdict])


@dataclass(frozen=True, slots=True)
class Packed:
    """An assessment as it is stored. Packing takes time, so it is done outside the transaction."""

    pull: int
    sha: str
    at: float
    facts: bytes
    verdicts: list[dict[str, Any]]
    change: bytes | None = (
        None  # None leaves the stored diff, which is the same for every assessment of a head
    )


@dataclass(frozen=True, slots=True)
class Stored:
    pull: int
    facts: Facts
    verdicts: list[StoredVerdict]


def pack(pull: int, facts: Facts, judgements: Sequence[Judgement], *, with_change: bool) -> Packed:
    verdicts = (
        StoredVerdict(
            *(j.case.key, j.case.name, j.case.url, j.verdict, j.confidence, list(map(plain, reasons(j)))),
            title=title_for(j).text,
            on_base=plain(base_result(j.case.base, j)) if j.case.base else "",
            suspects=tuple((why(one), one.url) for one in j.extras.suspects),
        )
        for j in judgements
    )
    rest = replace(
        facts, change=None, pushed_since={sha: redacted(c) for sha, c in facts.pushed_since.items()}
    )
    change = _packed(_CHANGE, redacted(facts.change)) if facts.change and with_change else None
    return Packed(pull, facts.sha, facts.as_of, _packed(_FACTS, rest), list(map(asdict, verdicts)), change)


def has_change(connection: Connection, repository_id: int, pull: int, sha: str) -> bool:
    stored = select(assessments.c.at).filter_by(repository_id=repository_id, pull=pull, sha=sha)
    return connection.scalar(stored.where(assessments.c.change.is_not(None))) is not None


def assessed_at(connection: Connection, repository_id: int, pull: int, sha: str) -> float:
    stored = select(assessments.c.at).filter_by(repository_id=repository_id, pull=pull, sha=sha)
    return connection.scalar(stored) or 0


def save(connection: Connection, repository_id: int, packed: Packed) -> None:
    values = {name: value for name in Packed.__slots__ if (value := getattr(packed, name)) is not None}
    put(connection, assessments, {"repository_id": repository_id, **values})


def since(connection: Connection, repository_id: int, start: float) -> Iterator[Stored]:
    """Newest first, streamed: use it up inside the transaction."""
    found = select(assessments).filter_by(repository_id=repository_id).where(assessments.c.at >= start)
    with connection.execute(found.order_by(assessments.c.at.desc()).execution_options(yield_per=10)) as rows:
        for row in rows:
            yield _stored(row)


def get(connection: Connection, repository_id: int, pull: int, sha: str) -> Stored | None:
    found = select(assessments).filter_by(repository_id=repository_id, pull=pull, sha=sha)
    return next(map(_stored, connection.execute(found).all()), None)


def verdicts(connection: Connection, repository_id: int, pull: int, sha: str) -> list[StoredVerdict]:
    """Without the facts, which are slow to unpack."""
    found = select(assessments.c.verdicts).filter_by(repository_id=repository_id, pull=pull, sha=sha)
    return _VERDICTS.validate_python(connection.scalar(found) or [])


def _stored(row: Row[Any]) -> Stored:
    change = _CHANGE.validate_python(_unpacked(row.change)) if row.change else None
    facts = replace(_FACTS.validate_python(_unpacked(row.facts)), change=change)
    return Stored(row.pull, facts, _VERDICTS.validate_python(row.verdicts))


def redacted(change: Change) -> Change:
    files = (replace(file, patch=file.patch and redact(file.patch)) for file in change.files)
    return Change(tuple(files), change.all_listed)


def _packed(adapter: TypeAdapter[Any], value: object) -> bytes:
    return zlib.compress(json.dumps(adapter.dump_python(value), default=sorted).encode(), 1)


def _unpacked(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))
