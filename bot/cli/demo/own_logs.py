"""`whyred demo --log FILE`: a pull request whose jobs printed the user's logs."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.cli.demo.stage import open_stage
from bot.cli.errors import refuse
from bot.diagnosis.pipeline import diagnose_job
from bot.logs.formats import UnreadableLog, job_logs
from bot.rules.book import rulebook

_CONCLUSIONS = {"passed": "success", "cancelled": "cancelled"}


async def show_logs(paths: Sequence[Path]) -> None:
    async with open_stage() as stage:
        pull = await stage.repo.open_pull()
        run = await pull.start_run()
        for name, log in _jobs(paths, stage.scratch):
            # Only the log can tell the sandbox how the job ended.
            with log.open("rb") as file:
                conclusion = _CONCLUSIONS.get(diagnose_job(file, rulebook()).outcome, "failure")
            await run.finish_job(name, conclusion, log=log)
        await run.finish()
        await stage.show_summary("The comment:", pull)
        passed = run.conclusion == "success"
        await stage.show_reply(pull, f"@bot explain {run.jobs[0].html_url}" if passed else "@bot explain")


def _jobs(paths: Sequence[Path], scratch: Path) -> Iterator[tuple[str, Path]]:
    """Each job in the files, as the plain log that GitHub would serve."""
    for number, path in enumerate(paths):
        try:
            with path.open("rb") as file:
                for index, job in enumerate(job_logs(file)):
                    plain = scratch / f"{number}-{index}.log"
                    with plain.open("wb") as copy:
                        job.file.seek(0)
                        shutil.copyfileobj(job.file, copy)
                    yield job.name or Path(path.name.removesuffix(".gz")).stem, plain
        except OSError as error:
            refuse(f"{path}: {error.strerror}")
        except UnreadableLog as error:
            refuse(f"{path}: {error}")
