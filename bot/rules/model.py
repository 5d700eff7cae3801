"""A rule, built in or from a repository. Plain data, so that loading the packs needs no pydantic."""

from dataclasses import dataclass
from typing import Literal

Category = Literal[
    "test", "build", "lint", "dependency", "config",
    "network", "runner", "resource", "timeout", "gpu", "other",
]  # fmt: skip
Blame = Literal["infra", "change", "unclear"]
# cause: says what went wrong. summary: says which tool failed, but not why. wrapper: says only that
# something did. note: never fails a job. gate: reports other jobs. format: the file is not a job's log.
Role = Literal[
    "cause", "summary", "wrapper", "note", "gate", "format",
    "error", "heading", "frame", "harmless", "fallout",  # as in config/wording.yml, for one tool
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    title: str
    category: Category = "other"
    blame: Blame = "unclear"
    contains: tuple[str, ...] = ()
    match: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    unless_match: tuple[str, ...] = ()
    jobs: tuple[str, ...] = ()
    advice: str | None = None
    link: str | None = None
    examples_match: tuple[str, ...] = ()
    examples_no_match: tuple[str, ...] = ()
    role: Role = "cause"  # only the built-in packs set it
    split_from: str | None = None  # the rule that matched its lines in an earlier release, for fingerprints
