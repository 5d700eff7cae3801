"""`whyred demo --web`: a week of an organisation, and the week before it for the trends."""

import asyncio
import webbrowser
from collections.abc import Awaitable, Callable, Iterator
from datetime import timedelta
from functools import partial
from itertools import cycle

from bot.app.local_pages import serve_locally
from bot.cli.demo import week_outputs as outputs
from bot.cli.demo.organisation import OWNER, PROJECTS, Failures, Organisation
from bot.cli.demo.stage import open_stage
from bot.cli.progress import show_progress
from bot.render import addresses
from bot.sandbox import Run, Step

DAYS = 14
TITLES = (
    "Cache the slow lookup",
    "Log the request's id",
    "Drop an unused option",
    "Page through long lists",
    "Retry a busy lock",
    "Accept empty input",
    "Rename the export",
)

# So many days ago, this happened.
Event = tuple[float, Callable[[], Awaitable[object]]]


async def show_week(port: int) -> None:
    async with open_stage(debounce=0) as stage, serve_locally(stage.services.database, port) as origin:
        with show_progress() as say:
            for days_ago, happen in sorted(_Week(Organisation(stage)).events(), key=lambda one: -one[0]):
                say(f"Playing {OWNER}'s CI in a sandbox: day {DAYS - int(days_ago)} of {DAYS}")
                stage.github.clock.behind = timedelta(days=days_ago)
                await happen()
            await stage.settle()
        address = origin + addresses.owner(OWNER)
        stage.console.out(f"The pages are at {address}\nCtrl-C stops them.", highlight=False)
        if stage.console.is_terminal:
            await asyncio.to_thread(webbrowser.open, address)
        await asyncio.Event().wait()


class _Week:
    def __init__(self, organisation: Organisation) -> None:
        self.acme, self.titles = organisation, cycle(TITLES)
        self.hit_by_the_outage: list[Run] = []

    def events(self) -> Iterator[Event]:
        yield 13.9, self.acme.create
        for place, name in enumerate(PROJECTS):
            yield from ((day - place / 30, partial(self.commit, name)) for day in (4.9, 1.4))
        # One flake gets worse, and another better. Nothing is dated day 6, which may fall in either week.
        for day in (12.5, 9.2, 5.6, 4.2, 2.6, 1.7, 0.7):
            yield day, partial(self.flake, "api", {"integration": outputs.LATE_WEBHOOK})
        for day in (12.8, 11.6, 10.4, 8.5, 2.4):
            yield day, partial(self.flake, "search", {"integration": outputs.STALE_INDEX})
        for day in (5.5, 5.3, 3.7, 2.2, 1.6):
            yield day, partial(self.flake, "training", {"gpu (1/4)": outputs.NO_GPU})
        for day, name in ((10.1, "audio"), (4.4, "pipelines"), (1.9, "billing")):
            yield day, partial(self.mistake, name, fixed=True)
        yield 0.05, partial(self.mistake, "cli", fixed=False)

        yield 5.9, partial(self.break_main, "cli", "Read the settings lazily", outputs.NO_SETTING)
        yield 5.85, partial(self.meet_main, "cli")
        yield 5.7, partial(self.fix_main, "cli", "Give retry_limit its default again")

        for place, name in enumerate(("web", "api", "mobile", "search", "web", "docs")):
            yield 3.2 - place / 100, partial(self.outage, name)
        yield 3.1, self.end_outage

        for place, name in enumerate(("audio", "vision", "pipelines", "search", "audio")):
            yield 0.6 - place / 14, partial(self.bad_release, name)

        yield 0.2, partial(self.break_main, "billing", "Round the tax on each line", outputs.WRONG_TAX)
        yield from ((day, partial(self.meet_main, "billing")) for day in (0.15, 0.1))

    async def commit(self, name: str) -> None:
        title = next(self.titles)
        await self.acme.repo(name).commit({f"{name}/core.py": f"# {title}\n"}, message=title)
        await self.acme.run(self.acme.repo(name))

    async def flake(self, name: str, failures: Failures) -> None:
        pull = await self.acme.open_pull(name, next(self.titles))
        await self.acme.rerun(await self.acme.run(pull, failures))
        await self.acme.merge(pull)

    async def mistake(self, name: str, fixed: bool) -> None:
        file = f"{name}/export.py"
        pull = await self.acme.open_pull(name, "Export as CSV", {file: "import json\n"})
        await self.acme.run(pull, {"lint": outputs.lint_error(file, "json")})
        if fixed:
            await pull.push({file: "import csv\n"})
            await self.acme.run(pull)
            await self.acme.merge(pull)

    async def break_main(self, name: str, title: str, steps: list[Step]) -> None:
        self.acme.broken[name] = {"test (3.11)": steps, "test (3.12)": steps}
        await self.acme.merge(await self.acme.open_pull(name, title))

    async def meet_main(self, name: str) -> None:
        await self.acme.run(await self.acme.open_pull(name, next(self.titles)))

    async def fix_main(self, name: str, title: str) -> None:
        del self.acme.broken[name]
        await self.acme.merge(await self.acme.open_pull(name, title))

    async def outage(self, name: str) -> None:
        down = outputs.registry_down(PROJECTS[name].installer)
        pull = await self.acme.open_pull(name, next(self.titles))
        self.hit_by_the_outage.append(await self.acme.run(pull, dict.fromkeys(PROJECTS[name].minutes, down)))

    async def end_outage(self) -> None:
        for run in self.hit_by_the_outage:
            await self.acme.rerun(run)

    async def bad_release(self, name: str) -> None:
        pull = await self.acme.open_pull(name, next(self.titles))
        await self.acme.run(pull, {"test (3.12)": outputs.removed_from_numpy(name)})
