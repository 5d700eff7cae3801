"""`@bot explain`: the evidence, at more length than the summary has room for."""

import re
from collections.abc import Sequence

from bot.app.commands.jobs import find_jobs, job_names
from bot.app.commands.request import Request
from bot.app.gather.assess import assess
from bot.app.gather.attempts import JobHistory
from bot.app.gather.head import Head, list_head
from bot.render import replies
from bot.render.entries import group
from bot.render.explanation import diagnosis_markdown, failed_test_markdown, judgement_markdown
from bot.render.markup import paragraphs
from bot.verdict.model import Judgement

AT_ONCE = 3


async def explain(request: Request) -> str:
    head = await list_head(request.context, request.pull, with_green=True)
    wanted, slug, everything = request.argument, request.context.slug or "bot", head.listed.jobs
    if not wanted:
        failed = [entry.first for entry in group((await assess(head)).summary.shown)]
        if not failed:
            return paragraphs(replies.NOTHING_FAILED, replies.offer(job_names(everything), slug))
        sections = [(one.case.name, judgement_markdown(one, head.rules.origins)) for one in failed[:AT_ONCE]]
        return replies.explanations(sections, [judgement.case.name for judgement in failed[AT_ONCE:]], slug)
    fitting = sorted(find_jobs(everything, wanted), key=lambda job: (not job.latest.is_red, job.latest.name))
    if not fitting and (with_test := await _explain_test(head, wanted)):
        return with_test
    shown = [job for job in fitting if job.latest.is_red][:AT_ONCE] or fitting
    if not 0 < len(shown) <= AT_ONCE:
        return replies.choices(wanted, job_names(fitting or everything), several_fit=bool(fitting))
    judgements = await _judged(head, shown) if any(job.latest.is_red for job in shown) else ()
    sections = [(job.latest.name, await _explain_job(head, job, judgements)) for job in shown]
    return replies.explanations(sections, [job.latest.name for job in fitting[len(shown) :]], slug)


async def _judged(head: Head, wanted: Sequence[JobHistory]) -> Sequence[Judgement]:
    """These jobs are read first, as an assessment reads only so many."""
    red = [attempt for job in wanted for attempt in job.attempts if attempt.is_red]
    await head.cache.read_many(red, head.origin, len(red), head.base.baseline_for)
    return (await assess(head)).summary.judgements


async def _explain_test(head: Head, wanted: str) -> str | None:
    failed = [
        (failure.test.casefold(), judgement, place)
        for judgement in (await assess(head)).summary.shown
        for place, failure in enumerate(judgement.case.diagnosis.failures)
        if failure.test and wanted.casefold() in failure.test.casefold()
    ]
    exact = [one for one in failed if re.search(rf"(?:^|\W){re.escape(wanted.casefold())}$", one[0])]
    by_test: dict[str, list[tuple[Judgement, int]]] = {}
    for test, judgement, place in exact or failed:
        by_test.setdefault(test, []).append((judgement, place))
    sections = [
        (test, failed_test_markdown(*its[0], [j.case.name for j, _ in its[1:]]))
        for test, its in by_test.items()
    ]
    others = [test for test, _ in sections[AT_ONCE:]]
    return replies.explanations(sections[:AT_ONCE], others, head.context.slug or "bot") if sections else None


async def _explain_job(head: Head, job: JobHistory, judgements: Sequence[Judgement]) -> str:
    """A job that passed, or that `ignore_jobs` hides, has no verdict."""
    attempt = job.latest
    if not attempt.ended:
        return replies.still_running(attempt.name)
    if attempt.conclusion == "skipped":
        return replies.skipped(attempt.name)
    keys = {each.key for each in job.attempts}
    if judgement := next((one for one in judgements if one.case.key in keys), None):
        return judgement_markdown(judgement, head.rules.origins)
    record = await head.cache.read(attempt, head.origin, head.base.baseline_for)
    return diagnosis_markdown(record.diagnosis, attempt.url, record.gap, origins=head.rules.origins)
