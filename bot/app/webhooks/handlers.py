"""What each webhook asks for. Handlers call no API: a webhook says where to look, never what is true now."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from sqlalchemy import Connection

from bot.app.commands.parser import UNKNOWN_VERB, find_commands, may_hold_a_command
from bot.app.commands.table import TAKES_ARGUMENT
from bot.app.context import Services
from bot.app.gather.branch_runs import is_on_branch
from bot.app.gather.save import state_of
from bot.app.publish.comment import digest_of
from bot.app.scheduler import Plan, Scheduler
from bot.app.tasks.locate import tell_of_job
from bot.app.tasks.record_history import as_branch_run, enqueue_record_run
from bot.app.webhooks import access, payloads
from bot.github.models import Model, Run, numbers_in, queued_pull
from bot.insights.code_owners import CODE_OWNERS_PATHS
from bot.logs.redact import redact
from bot.queue.work import Priority
from bot.rules.reference import CONFIG_PATHS
from bot.store import (
    backfills,
    branch,
    code_owners,
    grouping,
    links,
    outcomes,
    pull_states,
    pulls,
    repositories,
)
from bot.store.repositories import Repo
from bot.verdict.facts import RED
from bot.verdict.witnesses import FLAKY_DAYS

# Each costs about five calls. The rest of a larger installation are read at their first pull request or run.
REPOSITORIES_READ_AT_INSTALL = 100


async def job_completed(event: payloads.JobEvent, services: Services) -> Plan | None:
    job, repo = event.workflow_job, event.repo
    if job is None or job.conclusion == "skipped":
        return None

    def locate(scheduler: Scheduler) -> None:
        if not tell_of_job(scheduler, repo, job):
            scheduler.enqueue(repo, "locate_run", job.run_id, run_id=job.run_id)

    if job.conclusion in RED:
        return locate
    interest = await services.database.read(
        links.interest_in, repo.id, job.head_sha, job.head_branch, job.name
    )
    numbers = interest.pulls_where_failed(job.name) + interest.waiting_for_base

    def plan(scheduler: Scheduler) -> None:
        scheduler.refresh_all(repo, numbers)
        if interest.scan_passing:
            locate(scheduler)

    return plan if numbers or interest.scan_passing else None


async def run_changed(event: payloads.RunEvent, services: Services) -> Plan | None:
    run, repo = event.workflow_run, event.repo
    if run is None or not run.is_ci:
        return None
    on_default = run.ended and is_on_branch(run, repo.id, repo.default_branch)
    must_locate = run.ended and (run.conclusion in RED or (on_default and run.run_attempt > 1))
    numbers = set() if must_locate else await services.database.read(_red_pulls_of, repo.id, run)
    if run.ended and run.event == "push":  # it may show whether a red pull request broke its base
        numbers = {*numbers, *await services.database.read(outcomes.pulls_merged_as, repo.id, run.head_sha)}
    if run.ended and not (
        must_locate or numbers or on_default
    ):  # a pull request that we missed may await its check
        must_locate = await services.database.read(repositories.has_enabled, repo.id, "check")
        if not must_locate and await services.database.read(repositories.is_config_unread, repo.id):
            return lambda scheduler: _read_config_if_unread(scheduler, repo)

    def plan(scheduler: Scheduler) -> None:
        connection = scheduler.connection
        links.announce_run(connection, repo.id, run.head_sha, run.id, run.changed_at)
        if must_locate:
            as_told = run.model_dump(mode="json", exclude_defaults=True)
            scheduler.enqueue(
                repo, "locate_run", f"{run.id}:ended", run_id=run.id, ended=True, as_told=as_told
            )
        if on_default:
            branch.save_run(connection, repo.id, as_branch_run(run))
            may_end_one = grouping.awaits_a_pass(connection, repo.id, scheduler.now)
            start = 0 if may_end_one else scheduler.now - FLAKY_DAYS * 86400
            # A backfill may yet find the failures that this pass ends, and may have listed the runs already.
            if backfills.unfinished(connection, repo.id) or branch.is_watched(
                connection, repo.id, run.workflow_id, start
            ):
                enqueue_record_run(scheduler, repo, run.id, 0)
            elif may_end_one:
                scheduler.update_incidents(repo)
        scheduler.refresh_all(repo, numbers, at_once=run.ended)
        if run.in_merge_queue:
            for number in numbers:
                links.link_commit(
                    connection, repo.id, run.head_sha, number, run.created_at.timestamp(), in_merge_queue=True
                )

    return plan if must_locate or numbers or on_default else None


async def check_changed(event: payloads.CheckEvent, services: Services) -> Plan | None:
    check, repo = event.check_run, event.repo
    if not check.is_third_party(services.settings.gh_app_id):
        return None
    sha, database = check.head_sha, services.database
    if check.conclusion in RED:
        linked = numbers_in(repo.id, check.pull_requests)
        return lambda scheduler: scheduler.enqueue(
            repo, "locate_check", sha, sha=sha, branch=check.branch, numbers=linked
        )
    passed = check.name if check.conclusion == "success" else None
    interest = await database.read(links.interest_in, repo.id, sha, check.branch, passed)
    numbers = [*interest.failed_jobs, *interest.waiting_for_base]
    was_red_on_default = (
        passed
        and check.branch == repo.default_branch
        and await database.read(links.has_been_red, repo.id, sha)
    )

    def plan(scheduler: Scheduler) -> None:
        scheduler.refresh_all(repo, numbers)
        if was_red_on_default:
            scheduler.enqueue(repo, "record_checks", sha, priority=Priority.BACKGROUND, sha=sha)

    return plan if numbers or was_red_on_default else None


async def check_asked_again(event: payloads.CheckEvent, services: Services) -> Plan | None:
    """Someone pressed Re-run on one of our own checks."""
    numbers = await services.database.read(links.pulls_at, event.repo.id, event.check_run.head_sha)
    return lambda scheduler: scheduler.refresh_all(event.repo, numbers, at_once=True)


async def suite_asked_again(event: payloads.SuiteEvent, services: Services) -> Plan | None:
    """Someone pressed "Re-run all checks", which tells of no single check."""
    suite, repo = event.check_suite, event.repo
    numbers = await services.database.read(links.pulls_at, repo.id, suite.head_sha)
    linked = numbers_in(repo.id, suite.pull_requests)
    return lambda scheduler: scheduler.refresh_all(repo, {*numbers, *linked}, at_once=True)


async def issue_changed(event: payloads.IssueEvent, services: Services) -> Plan | None:
    numbers = await services.database.read(links.waiting_for, event.repo.id, f"#{event.issue.number}")
    return (lambda scheduler: scheduler.refresh_all(event.repo, numbers)) if numbers else None


async def status_changed(event: payloads.StatusEvent, services: Services) -> Plan | None:
    repo, sha = event.repo, event.sha
    if event.state in ("failure", "error"):
        merged = any(branch.name == repo.default_branch for branch in event.branches)
        tip_of = repo.default_branch if merged else event.branch
        return lambda scheduler: scheduler.enqueue(
            repo, "locate_check", sha, sha=sha, branch=tip_of, numbers=()
        )
    numbers = (await services.database.read(links.interest_in, repo.id, sha)).failed_jobs
    return (lambda scheduler: scheduler.refresh_all(repo, numbers)) if numbers else None


async def pull_changed(event: payloads.PullEvent, services: Services) -> Plan | None:
    pull, repo = event.pull_request, event.repo
    has_new_code = event.action in ("opened", "synchronize", "reopened")

    def plan(scheduler: Scheduler) -> None:
        _read_config_if_unread(scheduler, repo)
        if repositories.has_enabled(scheduler.connection, repo.id, "check"):  # then all news of it matters
            pulls.change(scheduler.connection, repo.id, pull.number, red=True)
        pull_states.note_if_known(scheduler.connection, repo.id, state_of(pull))
        watched = pulls.get(scheduler.connection, repo.id, pull.number)
        links.link_commit(
            scheduler.connection, repo.id, pull.head.sha, pull.number, scheduler.now, branch=pull.head.ref
        )
        # With no record of the pull request, one of its comments may still be ours.
        may_be_red = watched.red if watched else has_new_code and bool(pull.comments)
        if may_be_red or (has_new_code and links.has_been_red(scheduler.connection, repo.id, pull.head.sha)):
            scheduler.refresh(repo, pull.number)
        if has_new_code:
            scheduler.enqueue(
                repo, "check_config", pull.number, priority=Priority.BACKGROUND, number=pull.number
            )

    return plan


async def pull_closed(event: payloads.PullEvent, services: Services) -> Plan | None:
    """A merge may settle an outcome. Pull requests on one commit share its check, which this one may hold."""
    pull, repo, database = event.pull_request, event.repo, services.database
    numbers = set()
    if await database.read(repositories.has_enabled, repo.id, "check"):
        numbers = set(await database.read(links.pulls_at, repo.id, pull.head.sha)) - {pull.number}
    pending = await database.read(outcomes.pending, repo.id, pull.number)
    if pending and pull.merged_as:
        numbers.add(pull.number)

    def plan(scheduler: Scheduler) -> None:
        pull_states.note_if_known(scheduler.connection, repo.id, state_of(pull))
        scheduler.refresh_all(repo, numbers)

    known = await database.read(pull_states.get, repo.id, pull.number)
    return plan if numbers or known else None


async def comment_created(event: payloads.CommentEvent, services: Services) -> Plan | None:
    comment, number = event.comment, event.issue.number
    author, body = comment.user, comment.body or ""
    if event.issue.pull_request is None or author is None or author.is_bot or not may_hold_a_command(body):
        return None
    found = await asyncio.to_thread(find_commands, body, TAKES_ARGUMENT)
    if slug := services.app.known_slug:  # people greet each other with unknown verbs all day
        found = [command for command in found if command.verb != UNKNOWN_VERB or command.to == slug.lower()]

    def plan(scheduler: Scheduler) -> None:
        for index, command in enumerate(found):
            scheduler.enqueue(
                event.repo,
                "command",
                f"{comment.id}:{index}",
                priority=Priority.COMMAND,
                lock=f"commands:{number}",
                number=number,
                comment_id=comment.id,
                index=index,
                login=author.login,
                to=command.to,
                verb=command.verb,
                argument=redact(command.argument),
                said_at=comment.created_at.timestamp() if comment.created_at else None,
            )

    return plan if found else None


async def comment_changed(event: payloads.CommentEvent, services: Services) -> Plan | None:
    """Once our comment is not as we left it, the next refresh must look it up."""
    comment, repo, number = event.comment, event.repo, event.issue.number
    if comment.user is None or not comment.user.is_bot:
        return None
    watched = await services.database.read(pulls.get, repo.id, number)
    last = watched and watched.last_write
    if (
        not last
        or last.id != comment.id
        or (event.action == "edited" and last.digest == digest_of(comment.body))
    ):
        return None
    return lambda scheduler: pulls.change(scheduler.connection, repo.id, number, last_write=None)


async def pushed(event: payloads.PushEvent, services: Services) -> Plan | None:
    if (number := queued_pull(event.ref)) and not event.deleted:
        return await _queued(event, number, services)
    if event.ref != f"refs/heads/{event.repo.default_branch}":
        return None

    def plan(scheduler: Scheduler) -> None:
        connection = scheduler.connection
        if event.may_change(CODE_OWNERS_PATHS) and code_owners.expire(connection, event.repo.id):
            scheduler.update_incidents(event.repo)
        never_read = repositories.is_config_unread(connection, event.repo.id)
        inherited = repositories.inheritors(connection, event.repo)
        if not (never_read or event.may_change(set(CONFIG_PATHS).union(*inherited.values()))):
            return
        for repo in repositories.expire_config(connection, event.repo, scheduler.now):
            # Read at once, as it may matter before the next failure: `scan_passing` acts on green jobs.
            if never_read or event.may_change({*CONFIG_PATHS, *inherited.get(repo, ())}):
                scheduler.enqueue(repo, "read_config", "", priority=Priority.BACKGROUND)

    return plan


async def _queued(event: payloads.PushEvent, number: int, services: Services) -> Plan | None:
    """A commit in the merge queue needs its check even if it starts no CI."""

    def plan(scheduler: Scheduler) -> None:
        links.link_commit(
            scheduler.connection, event.repo.id, event.after, number, scheduler.now, in_merge_queue=True
        )
        pulls.change(scheduler.connection, event.repo.id, number, red=True)
        scheduler.refresh(event.repo, number)

    return plan if await services.database.read(repositories.has_enabled, event.repo.id, "check") else None


async def permissions_accepted(event: payloads.InstallationEvent, services: Services) -> Plan | None:
    def plan(scheduler: Scheduler) -> None:
        # A token keeps the permissions that it was made with, so workers drop those made before now.
        repositories.note_new_permissions(scheduler.connection, event.installation.id, scheduler.now)
        for repo in repositories.of_installation(scheduler.connection, event.installation.id):
            scheduler.enqueue(repo, "use_new_permissions", "", priority=Priority.BACKGROUND)

    return plan


async def installed(event: payloads.InstallationEvent, services: Services) -> Plan | None:
    added = [
        Repo(found.id, event.installation.id, found.full_name, "main")
        for found in event.repositories or event.repositories_added
        if services.settings.allows(found.owner)
    ][:REPOSITORIES_READ_AT_INSTALL]

    def plan(scheduler: Scheduler) -> None:
        connection = scheduler.connection
        for repo in added:  # the owner's `.github` repository brings a configuration for the others
            for known in repositories.expire_config(connection, repo, scheduler.now):
                scheduler.enqueue(known, "read_config", "", priority=Priority.BACKGROUND)
        for repo in added:
            stored = repositories.get(connection, repo.id)
            if stored is None or stored.installation != repo.installation:
                repositories.remember(connection, repo, scheduler.now)
                scheduler.enqueue(repo, "add_repository", "", priority=Priority.BACKGROUND)

    return plan if added else None


async def uninstalled(event: payloads.InstallationEvent, services: Services) -> Plan | None:
    return lambda scheduler: scheduler.forget_installation(event.installation.id)


async def repositories_removed(event: payloads.InstallationEvent, services: Services) -> Plan | None:
    removed = [repository.id for repository in event.repositories_removed]
    return lambda scheduler: scheduler.forget_repositories(event.installation.id, removed)


def _read_config_if_unread(scheduler: Scheduler, repo: Repo) -> None:
    """It may turn the check on, and every open pull request is then refreshed."""
    if repositories.is_config_unread(scheduler.connection, repo.id):
        scheduler.enqueue(repo, "read_config", "")


def _red_pulls_of(connection: Connection, repository_id: int, run: Run) -> set[int]:
    if run.in_merge_queue:
        watched = pulls.get(connection, repository_id, queued_pull(run.head_branch) or links.NO_PULL)
        return {watched.number} if watched and watched.red else set()
    by_commit = links.interest_in(connection, repository_id, run.head_sha).failed_jobs
    return {*by_commit, *links.red_pulls_from(connection, repository_id, run.head_label)}


Route = tuple[type[Model], Callable[[Any, Services], Awaitable[Plan | None]]]

ROUTES: dict[tuple[str, str | None], Route] = {
    ("workflow_job", "completed"): (payloads.JobEvent, job_completed),
    ("workflow_run", "requested"): (payloads.RunEvent, run_changed),
    ("workflow_run", "in_progress"): (payloads.RunEvent, run_changed),
    ("workflow_run", "completed"): (payloads.RunEvent, run_changed),
    ("check_run", "created"): (payloads.CheckEvent, check_changed),
    ("check_run", "completed"): (payloads.CheckEvent, check_changed),
    **{
        ("pull_request", action): (payloads.PullEvent, pull_changed)
        for action in (
            "opened",
            "synchronize",
            "reopened",
            "edited",
            "ready_for_review",
            "unlabeled",
            "unlocked",
        )
    },
    ("pull_request", "closed"): (payloads.PullEvent, pull_closed),
    ("issue_comment", "created"): (payloads.CommentEvent, comment_created),
    ("issue_comment", "edited"): (payloads.CommentEvent, comment_changed),
    ("issue_comment", "deleted"): (payloads.CommentEvent, comment_changed),
    ("check_run", "rerequested"): (payloads.CheckEvent, check_asked_again),
    ("check_suite", "rerequested"): (payloads.SuiteEvent, suite_asked_again),
    **{
        ("issues", action): (payloads.IssueEvent, issue_changed)
        for action in ("closed", "reopened", "deleted", "transferred")
    },
    ("status", None): (payloads.StatusEvent, status_changed),
    ("push", None): (payloads.PushEvent, pushed),
    ("installation", "created"): (payloads.InstallationEvent, installed),
    ("installation_repositories", "added"): (payloads.InstallationEvent, installed),
    ("installation", "new_permissions_accepted"): (payloads.InstallationEvent, permissions_accepted),
    ("installation", "deleted"): (payloads.InstallationEvent, uninstalled),
    ("installation_repositories", "removed"): (payloads.InstallationEvent, repositories_removed),
    ("installation", "suspend"): (payloads.InstallationEvent, access.suspended),
    ("installation", "unsuspend"): (payloads.InstallationEvent, access.unsuspended),
    **{
        ("repository", action): (payloads.RepositoryEvent, access.repository_changed)
        for action in ("privatized", "publicized", "renamed", "transferred")
    },
    ("repository", "deleted"): (payloads.RepositoryEvent, access.repository_deleted),
    ("github_app_authorization", "revoked"): (payloads.RevocationEvent, access.revoked),
}
