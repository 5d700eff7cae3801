"""What a commit's CI has not done: what still runs, what has not started, and what failures held up."""

from collections.abc import Sequence
from dataclasses import replace

from bot.app.gather.attempts import JobHistory
from bot.app.gather.cache import Records, standing
from bot.app.gather.head import Head
from bot.app.gather.usual import UsualRuns, as_result, as_workflow
from bot.github.models import Run
from bot.logs.redact import redact
from bot.rules.globs import matches_any
from bot.store import marks
from bot.verdict import start
from bot.verdict.housekeeping import is_bookkeeping, is_chore
from bot.verdict.model import Judgement
from bot.verdict.untested import Untested, find_untested, is_usually_skipped


async def waiting_for(head: Head, usual: UsualRuns) -> list[str]:
    """The jobs, checks and runs that have not ended, less those in `ignore_jobs`."""
    names = [job.latest.name for job in head.jobs if not job.latest.ended]
    for run in (run for run in head.listed.runs if not run.ended):
        jobs = [job for job in head.listed.jobs if job.latest.run is run]
        pending = [job.latest.name for job in jobs if not job.latest.ended]
        if not pending and (jobs or not head.ignores(run.title)):
            names.append(run.title)
        elif pending and all(head.ignores(name) for name in pending):
            names += await _still_to_come(head, run, jobs, usual)
    return list(dict.fromkeys(names))


async def _still_to_come(head: Head, run: Run, jobs: Sequence[JobHistory], usual: UsualRuns) -> list[str]:
    """GitHub lists a job only once those that it needs have ended."""
    listed = {_stem(job.latest.name) for job in jobs}
    passed = [{job.name for job in its if job.conclusion == "success"} for its in await usual.green_like(run)]
    always = set.intersection(*passed) if passed else set()
    return sorted(n for n in always if not (_stem(n) in listed or head.ignores(n) or is_chore(n)))


def _stem(name: str) -> str:
    """A skipped matrix or reusable workflow is one job with this name."""
    return name.partition(" (")[0].partition(" / ")[0]


def has_ci_results(head: Head) -> bool:
    """A labeller or a sign-off check is no CI, unless `check.expect` names it."""
    listed, expect = head.listed, head.rules.config.check.expect
    names = [run.title for run in listed.runs if run.conclusion != "skipped"]
    names += [job.latest.name for job in listed.jobs if not job.latest.run]
    is_expected = any(matches_any(job.latest.name, expect) for job in listed.jobs)
    return is_expected or any(listed.single_run or not is_bookkeeping(name) for name in names)


async def not_started(head: Head, sha: str, usual: UsualRuns, *, has_waited: bool) -> list[str]:
    """What CI normally runs, has not begun, and is not waived. `check.expect` takes its place."""
    listed = head.listed
    workflows = {as_workflow(run) for run in listed.runs if run.is_for_a_change}
    is_started = start.has_started(workflows)
    if not head.pull or listed.single_run or head.rules.config.check.expect or (is_started and has_waited):
        return []
    ci = await usual.ci_beside(sha, in_merge_queue=sha == head.queue_sha, with_checks=not is_started)
    checks = [job.latest.name for job in listed.jobs if not job.latest.run]
    names = start.not_started(workflows, checks, ci, has_waited=has_waited)
    waivers = await _waivers(head, names)
    return [name for name in names if name not in waivers and not head.ignores(name)]


async def untested(
    head: Head, judgements: Sequence[Judgement], records: Records, usual: UsualRuns
) -> list[Untested]:
    jobs = [standing(job, records) if job.latest.is_red else job for job in head.listed.jobs]
    results = [as_result(job) for job in jobs if not job.latest.is_allowed_to_fail]
    runs = {job.latest.run.id: job.latest.run for job in jobs if job.latest.run}
    found = find_untested(results, judgements, head.rules.config)
    compared = {one.job.run_id for one in found if one.kind != "rest"}
    green = {id: await usual.green_like(run) for id, run in runs.items() if id in compared}
    found = [one for one in found if not is_usually_skipped(one, green.get(one.job.run_id or 0, ()))]
    found = [
        replace(one, part=one.part and redact(one.part)) for one in found
    ]  # a step's name may hold a secret
    waivers = await _waivers(head, [one.name for one in found])
    return [replace(one, waived_by=one.waived_by or waivers.get(one.name)) for one in found]


async def _waivers(head: Head, names: Sequence[str]) -> dict[str, str]:
    """Who waived each of those that are waived."""
    said = await head.context.query(marks.in_force, head.origin.pull) if names else {}
    found = {name: said.get(("waive", marks.subject_of_untested(head.origin.sha, name))) for name in names}
    return {name: mark.login for name, mark in found.items() if mark}
