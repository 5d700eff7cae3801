"""Labelled failures go through the real server, each as a pull request with its own diff.

python -m benchmarks.verdicts SET... [--misses]

A set is a folder in which the real changes are laid out, a folder of stories, or a file of generated bugs.
The `whyred` check is on, with its default `accept`.
"""

import argparse
import asyncio
import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.samples import Sample, samples_in
from bot.cli.demo.stage import open_stage
from bot.verdict.model import EXCUSES
from tests.support.world import configure, summaries

TRUTHS = {
    "author": "The author's",
    "masked": "The author's, hidden by base's failure",
    "other": "Not the author's",
    "before": "There before, with no base run",
    "base": "Harmless, on a red base",
}
ANSWERS = ("blamed", "unsure", "excused")
RIGHT = {"author": "blamed", "other": "excused", "before": "unsure", "base": "excused"}


class Result(NamedTuple):
    sample: Sample
    status: dict  # as `whyred status --json` gives it
    check: str | None
    comment: str

    @property
    def truth(self):
        if self.sample.whose == "base" and self.sample.base is None:
            return "before"
        return (
            "masked"
            if self.sample.whose == "author" and self.sample.id.startswith("masked-")
            else self.sample.whose
        )

    @property
    def answer(self):
        verdicts = {job["verdict"] for job in self.status["jobs"]}
        return "blamed" if "needs_fix" in verdicts else "excused" if verdicts <= set(EXCUSES) else "unsure"


async def result_of(stage, number, sample):
    repo = stage.repo.github.repository(f"acme/app-{number}")
    await configure(repo, f"check: {{enabled: true}}\n{sample.config}")
    for issue in map(int, re.findall(r"issue: (\d+)", sample.config)):
        while (await repo.open_issue()).number < issue:
            pass

    async def run(where, job):
        started = await where.start_run()
        runner = {"runner": sample.runner, "labels": ["self-hosted"]} if sample.runner else {}
        await started.finish_job(
            sample.job, job.conclusion, log=job.log, steps=job.steps, annotations=job.annotations, **runner
        )
        await started.finish()

    if sample.base:
        await run(repo, sample.base)
    await stage.settle()
    pull = await repo.open_pull()
    pull.listed_files = sample.files
    await run(pull, sample.head)
    await stage.settle()
    check = pull.checks[-1]
    status = json.loads(re.search(r"(?s)```json\n(.*?)\n```", check.text)[1])
    return Result(sample, status, check.conclusion, "".join(comment.body for comment in summaries(pull)))


async def measure(path):
    async with open_stage(debounce=0) as stage:
        stage.repo.github.rate_limit = None
        return [await result_of(stage, number, sample) for number, sample in enumerate(samples_in(path))]


def report(name, results, show_misses):
    table = Counter((result.truth, result.answer) for result in results)
    passed = Counter(result.truth for result in results if result.check in ("success", "neutral"))
    print(f"\n| {name} | Blamed | Unsure | Excused | All | Passed the check |\n|---{'|--:' * 5}|")
    for truth, words in TRUTHS.items():
        if total := sum(counts := [table[truth, answer] for answer in ANSWERS]):
            print(f"| {words} | {' | '.join(map(str, counts))} | {total} | {passed[truth]} |")
    for result in results if show_misses else ():
        is_through = result.sample.whose == "author" and result.check in ("success", "neutral")
        if is_through or result.answer != RIGHT.get(result.truth, result.answer):
            print(f"\n━━ {result.sample.id}: {result.truth}, {result.answer}, check {result.check}")
            print(result.comment.partition("<sub>")[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument(
        "--misses", action="store_true", help="print each comment whose verdict is not the best"
    )
    options = parser.parse_args()
    for path in options.sets:
        report(path.stem, asyncio.run(measure(path)), options.misses)
