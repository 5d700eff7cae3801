"""What the action keeps between its runs, in artifacts: a commit's diagnoses, and the repository's flakes.

Any run can upload an artifact of any name, a pull request's too. But it can attach one only to itself,
and GitHub says what started each run. So the run that made an artifact decides whether it is read.
"""

import asyncio
import hashlib
import json
import time
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import starmap
from pathlib import Path
from typing import Annotated
from zipfile import BadZipFile, ZipFile

import structlog
from pydantic import Field, TypeAdapter
from sqlalchemy import Connection

from bot.app.context import RepoContext
from bot.app.gather.memo import Memo
from bot.github.errors import Refused, Unavailable
from bot.github.models import Artifact
from bot.store import jobs
from bot.store.jobs import JobRecord
from bot.verdict.witnesses import FLAKY_DAYS

# action.yml knows each kind by this word: as a step's output, and as the folder to upload.
DIAGNOSES = "diagnoses"
FLAKES = "flakes"
FILE = "kept.json"

MAX_BYTES = 4_000_000  # of a file, unpacked
MAX_FLAKES = 200
RUNS_CHECKED = 3

log = structlog.get_logger()


@dataclass(frozen=True)
class Place:
    folder: Path
    workflow: str  # the path of the file that runs the action
    upload: Callable[[str, str], None]  # is told a kind whose file is ready, and its artifact's name


@dataclass(frozen=True)
class KeptJob:
    record: JobRecord
    rerun_runner: str | None  # it tells a bad runner from a flake


@dataclass(frozen=True)
class KeptBaseline:
    name: str
    job_id: int
    digest: Annotated[str, Field(pattern="^(?:[0-9a-f]{2})*$")]
    versions: dict[str, str]


Item = KeptJob | KeptBaseline


@dataclass(frozen=True)
class Contents:
    repository_id: int
    made_by: str
    items: list[Item]


_CONTENTS = TypeAdapter(Contents)
_ITEM = TypeAdapter[Item](Item)


class Keeper:
    """What cannot be read or written only costs calls, or a flake its excuse."""

    def __init__(self, context: RepoContext, place: Place, sha: str) -> None:
        self._context, self._place = context, place
        self._names = {FLAKES: "whyred-flakes", DIAGNOSES: f"whyred-diagnoses-{sha}"}
        self._restored: dict[str, list[Item]] = {}
        self._once = Memo()

    async def restore(self) -> None:
        for kind, name in self._names.items():
            try:
                found = await self._newest(name)
            except (Refused, Unavailable) as error:
                log.warning("artifact_not_read", name=name, reason=str(error))
                continue
            self._restored[kind] = found
            await self._context.query(_store, found)

    async def save(self) -> None:
        """Writes the files that have news. One that GitHub did not let us read is not replaced."""
        stored, start = await self._context.query(_stored), time.time() - FLAKY_DAYS * 86400
        flakes = [
            i for i in stored if isinstance(i, KeptJob) and i.record.rerun_passed and i.record.at > start
        ]
        of_others = {_key(item) for item in self._restored.get(FLAKES, ())}
        own = [item for item in stored if _key(item) not in of_others]
        for kind, before in self._restored.items():
            items = _fitting(flakes[:MAX_FLAKES] if kind == FLAKES else own)
            if any(item not in before for item in items):
                self._write(kind, Contents(self._context.repo.id, _own_digest(), items))

    def _write(self, kind: str, contents: Contents) -> None:
        try:
            (folder := self._place.folder / kind).mkdir(parents=True, exist_ok=True)
            (folder / FILE).write_text(json.dumps(_CONTENTS.dump_python(contents, mode="json")))
        except OSError as error:
            log.warning("artifact_not_written", name=self._names[kind], reason=str(error))
        else:
            self._place.upload(kind, self._names[kind])

    async def _newest(self, name: str) -> list[Item]:
        api, repo = self._context.api, self._context.repo
        listed = [
            artifact
            for artifact in await api.artifacts_named(name)
            if not artifact.expired and artifact.is_from_branch(repo.id, repo.default_branch)
        ]
        for artifact in sorted(listed, key=_age)[:RUNS_CHECKED]:
            if await self._is_ours(artifact):
                return await self._read(artifact)
        return []

    async def _is_ours(self, artifact: Artifact) -> bool:
        """GitHub starts a `workflow_run` run only from the default branch's copy of its file."""
        run = await self._once(
            self._context.api.run, artifact.workflow_run.id if artifact.workflow_run else 0
        )
        return run.event == "workflow_run" and (run.path or "").partition("@")[0] == self._place.workflow

    async def _read(self, artifact: Artifact) -> list[Item]:
        await self._context.api.download_artifact(artifact.id, file := BytesIO(), MAX_BYTES)
        try:
            contents = await asyncio.to_thread(_unpack, file)
        except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
            log.warning("artifact_not_read", name=artifact.name, reason=type(error).__name__)
            return []
        is_ours = (contents.repository_id, contents.made_by) == (self._context.repo.id, _own_digest())
        return contents.items if is_ours else []


def _unpack(file: BytesIO) -> Contents:
    with ZipFile(file) as archive, archive.open(FILE) as member:
        data = member.read(MAX_BYTES + 1)  # reading to the end checks the zip's checksum
    if len(data) > MAX_BYTES:
        raise ValueError("too large")
    return _CONTENTS.validate_python(json.loads(data))


def _age(artifact: Artifact) -> float:
    return -artifact.created_at.timestamp() if artifact.created_at else 0


def _key(item: Item) -> str:
    return item.record.key if isinstance(item, KeptJob) else item.name


def _fitting(items: Iterable[Item]) -> list[Item]:
    kept, room = [], MAX_BYTES - 200  # for what stands around them
    for item in items:
        if (size := len(json.dumps(_ITEM.dump_python(item, mode="json"))) + 2) <= room:
            kept.append(item)
            room -= size
    return kept


def _store(connection: Connection, repository_id: int, items: Iterable[Item]) -> None:
    for item in items:
        if isinstance(item, KeptJob):
            jobs.save(connection, repository_id, item.record)
            jobs.change(connection, repository_id, [item.record.key], rerun_runner=item.rerun_runner)
        else:
            digest, now = bytes.fromhex(item.digest), time.time()
            jobs.save_baseline(connection, repository_id, item.name, item.job_id, digest, item.versions, now)


def _stored(connection: Connection, repository_id: int) -> list[Item]:
    """A log that could not be read is left out, so that the next run asks again."""
    baselines = [
        KeptBaseline(name, job_id, digest.hex(), versions or {})
        for name, job_id, digest, versions in jobs.all_baselines(connection, repository_id)
    ]
    return [*starmap(KeptJob, jobs.all_read(connection, repository_id)), *baselines]


@cache
def _own_digest() -> str:
    """Of whyred's code, since an action that follows a branch changes under one version number."""
    digest = hashlib.sha256()
    for path in sorted(Path(str(files("bot"))).rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
