"""Keeps each answer small enough for an agent's context, and says what it left out."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from itertools import accumulate
from typing import TypeVar

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel

from bot.cli.mcp.results import CiStatus
from bot.render.phrases import count
from bot.render.status import JobStatus, Status

MAX_ANSWER_CHARS = 20_000
_ENVELOPE_CHARS = 500  # JSON-RPC's own keys, and the server's name
_SMALLEST_PAGE = 50
_NAME_CHARS = 200
_SENTENCE_CHARS = 400
_ITEMS_KEPT = 6

Result = TypeVar("Result", bound=BaseModel)


def chars_sent(result: BaseModel) -> int:
    """MCP sends a result twice: as data, and as text for the clients that read only that."""
    text = TextContent(type="text", text=result.model_dump_json())
    sent = CallToolResult(content=[text], structured_content=result.model_dump(mode="json"))
    return len(sent.model_dump_json(by_alias=True, exclude_none=True)) + _ENVELOPE_CHARS


def largest_that_fits(build: Callable[[int], Result], size: int) -> Result:
    """`build` takes the most characters of log text."""
    size = min(size, MAX_ANSWER_CHARS // 2)
    while (sent := chars_sent(result := build(size))) >= MAX_ANSWER_CHARS and size > _SMALLEST_PAGE:
        size = max(size * MAX_ANSWER_CHARS // sent * 19 // 20, _SMALLEST_PAGE)
    return result


def left_out_of_evidence(tests: int, is_full: bool) -> str | None:
    said = [
        f"The names of {count(tests, 'more failed test')}." * bool(tests),
        "More lines, as the answer is full: read_log has them." * is_full,
    ]
    return " ".join(filter(None, said)) or None


def clip(text: str, width: int = _NAME_CHARS) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def shortened(job: JobStatus) -> JobStatus:
    cause = job.cause and replace(
        job.cause,
        text=clip(job.cause.text, _SENTENCE_CHARS),
        advice=job.cause.advice and clip(job.cause.advice, _SENTENCE_CHARS),
    )
    return replace(
        job,
        name=clip(job.name),
        title=clip(job.title),
        reasons=[clip(reason, _SENTENCE_CHARS) for reason in job.reasons[:_ITEMS_KEPT]],
        cause=cause,
        suspects=job.suspects[:1],
        failed_tests=[clip(test) for test in job.failed_tests[:_ITEMS_KEPT]],
    )


def fitted_status(status: Status) -> CiStatus:
    for kept, left_out in _ever_smaller(status):
        result = CiStatus(**{one.name: getattr(kept, one.name) for one in fields(kept)}, left_out=left_out)
        if len(result.model_dump_json()) < MAX_ANSWER_CHARS / 2 and chars_sent(result) < MAX_ANSWER_CHARS:
            break
    return result


def _ever_smaller(whole: Status) -> Iterator[tuple[Status, str | None]]:
    """What repeats within a cause goes first, then the details of the least urgent causes, then names."""
    yield whole, None
    starts = [0, *accumulate(len(cause.jobs) for cause in whole.causes)][:-1]
    firsts = {at: shortened(whole.jobs[at]) for at in starts}
    status = replace(
        whole,
        causes=[replace(c, title=clip(c.title), jobs=list(map(clip, c.jobs))) for c in whole.causes],
        jobs=[firsts.get(at) or job.without_details() for at, job in enumerate(whole.jobs)],
        notes=[clip(note, _SENTENCE_CHARS) for note in whole.notes],
        untested=[clip(name) for name in whole.untested[: 2 * _ITEMS_KEPT]],
    )
    yield (
        status,
        _left_out(whole, status, "Only the first job of each cause has details, and long ones are cut."),
    )
    for smaller in _with_fewer_entries(replace(status, jobs=list(firsts.values()))):
        detailed = (
            f"jobs holds {len(smaller.jobs):,} of {len(whole.jobs):,}: one for each of the first causes."
        )
        yield smaller, _left_out(whole, smaller, detailed)


def _with_fewer_entries(status: Status) -> Iterator[Status]:
    for jobs in _counting_down(len(status.jobs)):
        yield (status := replace(status, jobs=status.jobs[:jobs]))
    for names in _counting_down(max((len(cause.jobs) for cause in status.causes), default=0)):
        yield (status := replace(status, causes=[replace(c, jobs=c.jobs[:names]) for c in status.causes]))
    for causes in _counting_down(len(status.causes)):
        yield (status := replace(status, causes=status.causes[:causes]))
    yield replace(status, jobs=[], notes=status.notes[:1], untested=status.untested[:1])


def _counting_down(number: int) -> Iterator[int]:
    while number:
        yield number
        number = number * 4 // 5


def _left_out(whole: Status, kept: Status, first: str) -> str:
    def named(status: Status) -> int:
        return sum(len(cause.jobs) for cause in status.causes)

    missing = [
        (len(whole.causes) - len(kept.causes), "cause"),
        (named(whole) - named(kept), "job name"),
        (len(whole.untested) - len(kept.untested), "untested name"),
        (len(whole.notes) - len(kept.notes), "note"),
    ]
    listed = ", ".join(count(number, noun) for number, noun in missing if number)
    rest = "explain_job gives any one job, and `whyred status --json` all of them."
    return " ".join(filter(None, [first, listed and f"Also left out: {listed}.", rest]))
