"""The demo's twelve repositories, and the things that happen in one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from bot.cli.demo import week_outputs
from bot.cli.demo.stage import Stage
from bot.sandbox import Pull, Repository, Run, Step, runner_log

OWNER = "acme"
GPU_RUNNERS = ("gpu-1", "gpu-2", "gpu-3", "gpu-4")

# What each of a run's failed jobs prints.
Failures = Mapping[str, list[Step]]


class Project(NamedTuple):
    team: str
    minutes: Mapping[str, int]  # of each job
    installer: str = "pip"


_PYTHON = {"lint": 2, "test (3.11)": 14, "test (3.12)": 13}
_NODE = {"lint": 2, "test": 9, "build": 6}
PROJECTS = {
    "api": Project("platform", _PYTHON | {"integration": 24}),
    "audio": Project("ml", _PYTHON),
    "billing": Project("payments", _PYTHON),
    "cli": Project("platform", _PYTHON),
    "docs": Project("writers", {"build": 4}, "npm"),
    "infra": Project("infra", {"lint": 2, "plan": 5}),
    "mobile": Project("apps", _NODE, "npm"),
    "pipelines": Project("data", _PYTHON),
    "search": Project("data", _PYTHON | {"integration": 18}),
    "training": Project("ml", {"lint": 2} | {f"gpu ({shard}/4)": 35 for shard in range(1, 5)}),
    "vision": Project("ml", _PYTHON),
    "web": Project("apps", _NODE, "npm"),
}


@dataclass
class Organisation:
    stage: Stage
    numpy: str = week_outputs.GOOD_NUMPY
    broken: dict[str, Failures] = field(default_factory=dict)  # by repository, until it is fixed
    _pulls_opened: int = 0

    def repo(self, name: str) -> Repository:
        return self.stage.github.repository(f"{OWNER}/{name}")

    async def create(self) -> None:
        for name, project in PROJECTS.items():
            owners = f"* @{OWNER}/{project.team}\n/.github/ @{OWNER}/infra\n"
            await self.repo(name).commit({".github/CODEOWNERS": owners}, message="Name the code's owners")
            await self.run(self.repo(name))

    async def open_pull(self, name: str, title: str, files: Mapping[str, str] | None = None) -> Pull:
        self._pulls_opened += 1
        number = self._pulls_opened
        files = files or {f"{name}/change_{number}.py": f"REVISION = {number}\n"}
        return await self.repo(name).open_pull(title=title, author=f"developer-{number % 9 + 1}", files=files)

    async def merge(self, pull: Pull) -> None:
        await pull.merge()
        await self.run(self.repo(pull.repo.name))

    async def run(self, where: Repository | Pull, failures: Failures | None = None) -> Run:
        run = await where.start_run()
        await self._finish(run, PROJECTS[run.repo.name].minutes, failures or {})
        return run

    async def rerun(self, run: Run) -> None:
        minutes = {job.name: PROJECTS[run.repo.name].minutes[job.name] for job in run.failed_jobs()}
        await run.rerun_failed()
        await self._finish(run, minutes, {})

    async def _finish(self, run: Run, minutes: Mapping[str, int], failures: Failures) -> None:
        failures = {**self.broken.get(run.repo.name, {}), **failures}
        gpus = iter(GPU_RUNNERS if len(minutes) > 1 else GPU_RUNNERS[-1:])
        for name in minutes:
            steps = failures.get(name) or week_outputs.passing(self.numpy)
            runner = next(gpus) if name.startswith("gpu") else None
            await run.finish_job(
                name,
                steps[-1].conclusion,
                log=runner_log(steps),
                steps=steps,
                seconds=minutes[name] * 60,
                runner=runner,
                labels=["self-hosted"] if runner else [],
            )
        self.stage.github.clock.behind -= timedelta(minutes=max(minutes.values()))
        await run.finish()
        if failures:
            await self.stage.settle()
