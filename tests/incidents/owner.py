"""An owner's stored history, in few words. Times are hours ago."""

from functools import cache
from io import BytesIO
from itertools import count

from bot.diagnosis.model import JobFacts
from bot.diagnosis.pipeline import diagnose_job
from bot.insights.branch import BranchRun, ListedJob
from bot.rules.config import RepoConfig
from bot.store import branch, grouping, incidents, jobs, repositories
from bot.store.jobs import JobRecord, Origin
from bot.store.repositories import Repo

NOW = 1_900_000_000
_ids = count(1)


@cache
def diagnosis_of(output, command="./ci.sh"):
    log = f"##[group]Run {command}\n##[endgroup]\n{output}\n##[error]Process completed with exit code 1.\n"
    return diagnose_job(BytesIO(log.encode()), RepoConfig().book())


class Owner:
    def __init__(self, connection, name="acme"):
        self.connection, self.name, self.installation, self.repos = connection, name, next(_ids), {}

    def repo(self, name):
        if name not in self.repos:
            self.repos[name] = Repo(next(_ids), self.installation, f"{self.name}/{name}", "main")
            repositories.remember(self.connection, self.repos[name], NOW)
        return self.repos[name]

    def pull(self, repo, output, ago, *, number=None, fork=False, cured_on=None, verdict="needs_look", **job):
        """`cured_on` is the runner of a re-run that passed, or "hosted"."""
        origin = Origin(f"{next(_ids):07x}", number or next(_ids), "someone", fork, "main")
        key = self._job(repo, output, ago, origin, verdict=verdict, **job)
        if cured_on:
            runner = None if cured_on == "hosted" else cured_on
            jobs.note_rerun(self.connection, self.repo(repo).id, key, True, runner, at(ago) + 300)
        return key

    def main(self, repo, output, ago, *, name="test", workflow=1, sha=None, **job):
        """A run of the default branch, which passes if there is no output. Returns its commit."""
        run_id = next(_ids)
        sha, key = sha or f"{run_id:07x}", str(run_id)
        if output:
            key = self._job(repo, output, ago, Origin(sha, None, "someone", False, "main"), name=name, **job)
        conclusion = "failure" if output else "success"
        run = BranchRun(run_id, workflow, "CI", sha, "", conclusion, at(ago) - 600, at(ago))
        branch.save_jobs(self.connection, self.repo(repo).id, run, [ListedJob(key, name, not output)])
        return sha

    def runners(self, repo, ago, **counts):
        jobs.count_runners(self.connection, self.repo(repo).id, next(_ids), counts, at(ago))

    def incidents(self, *visible, ago=0, days=90):
        """As seen by a reader of these repositories, or of all, oldest first."""
        for repo in self.repos.values():
            grouping.look_for_ends(self.connection, repo, at(ago))
        while grouping.step(self.connection, repo, at(ago)):
            pass
        found = incidents.since(self.connection, self.ids(*visible), NOW - days * 86400, NOW)
        return sorted(found, key=lambda one: (one.began, one.title))

    def ids(self, *names):
        return [self.repos[name].id for name in names or self.repos]

    def _job(self, repo, output, ago, origin, name="test", command="./ci.sh", moved=None, **details):
        repo, key = self.repo(repo), str(next(_ids))
        url = f"https://github.example/{repo.full_name}/actions/runs/{key}/job/1"
        facts = (diagnosis_of(output, command), JobFacts())
        record = JobRecord(
            key, 1, name, url, "failure", origin, at(ago), 600, *facts, workflow_id=1, **details
        )
        jobs.save(self.connection, repo.id, record)
        if moved:
            jobs.change(self.connection, repo.id, [key], moved=moved)
        return key


def at(ago):
    return NOW - ago * 3600
