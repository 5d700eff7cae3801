"""Labelled logs go through the real server, each on a pull request whose base passed. Truth against heading.

python -m benchmarks.headings FOLDER... [--misses]

The diffs are made up, from each label alone. A failure that is not the author's gets a diff of one unrelated
source file. The author's gets one that could have caused it, and a failure in code the unrelated one too.
"""

import argparse
import asyncio
import json
import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.accuracy import open_log
from bot.cli.demo.stage import open_stage
from bot.logs.formats import job_logs
from tests.support.world import heading, summaries

OTHER, AUTHOR, AUTHOR_UNRELATED, UNCLEAR = TRUTHS = (
    "Not the author's",
    "The author's",
    "The author's, in code, with an unrelated diff",
    "Labelled unclear",
)
FIX, CLEARED = "❌", "🟡"
ICONS = (FIX, "⚠️", "❔", CLEARED, "none")
UNRELATED = {"src/palette.py": "ORANGE = 30\n"}
IN_CODE = ("test", "build", "lint")


def diffs_for(label, log):
    if label.get("whose") == "other" or label["blame"] == "infra":
        return [(OTHER, UNRELATED)]
    if label["blame"] == "unclear" and "whose" not in label:
        return [(UNCLEAR, UNRELATED)]
    lines = log.decode(errors="replace").split("\n")
    cause = label.get("cause_text") or "\n".join(lines[number - 1] for number in label["cause_lines"])
    if label.get("category") == "dependency":
        hosts = "".join(f"{url}\n" for url in re.findall(r"https?://[\w.-]+", cause))
        return [(AUTHOR, {"deps.lock": f"a new pin\n{hosts}"})]
    if label.get("category") == "config":
        return [(AUTHOR, {".github/workflows/ci.yml": "on: pull_request\n"})]
    named = re.search(r"(?:[\w-]+/){0,2}[\w-]+(?:\.\w+)?\.[a-z]{1,5}(?=[:(]\[?[\d:]|\", line)", cause)
    edit = "".join(
        f'env["{name}"] = ""\n' for name in re.findall(r"\w+_VISIBLE_DEVICES", "\n".join(lines))[:1]
    )
    own = [(AUTHOR, {named[0] if named else "src/feature.py": f"edited\n{edit}"})]
    return own + [(AUTHOR_UNRELATED, UNRELATED)] * (label.get("category") in IN_CODE)


def log_of(folder, name, job):
    """The labelled job's log, as GitHub would serve it."""
    with open_log(folder, name) as file:
        logs = {log.name: log.file.seek(0) or log.file.read() for log in job_logs(file)}
    return logs.get(job) or next(iter(logs.values()))


async def heading_for(stage, number, label, log, passing, files):
    repo, job = stage.repo.github.repository(f"acme/app-{number}"), label.get("job") or "job"
    base = await repo.start_run()
    await base.finish_job(job, "success", log=passing)
    await base.finish()
    pull = await repo.open_pull(files=files)
    run = await pull.start_run()
    await run.finish_job(job, "cancelled" if label["outcome"] == "cancelled" else "failure", log=log)
    await run.finish()
    await stage.settle()
    comment = summaries(pull)[0].body if summaries(pull) else "\n"
    return next((icon for icon in ICONS if icon in heading(comment)), "none"), comment


async def measure(folders):
    results = []
    async with open_stage(debounce=0) as stage:
        stage.repo.github.rate_limit = None
        for folder in folders:
            for label in map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()):
                if label["outcome"] == "passed":
                    continue
                name, job = label["id"], label.get("job")
                log = log_of(folder, f"{name}.log", job)
                passing = log_of(folder, f"{name}.passing.log", job) if label.get("passing") else "done"
                for truth, files in diffs_for(label, log):
                    found = await heading_for(stage, len(results), label, log, passing, files)
                    results.append((truth, name, *found))
    return results


def report(results, show_misses):
    """Prints the table, and says whether the targets hold."""
    table, totals = Counter(result[::2] for result in results), Counter(result[0] for result in results)
    print(f"| Truth | {' | '.join(ICONS)} | All |\n|---{'|--:' * (len(ICONS) + 1)}|")
    for truth in TRUTHS:
        print(f"| {truth} | {' | '.join(str(table[truth, icon]) for icon in ICONS)} | {totals[truth]} |")
    cleared, blamed = (table[OTHER, icon] / totals[OTHER] for icon in (CLEARED, FIX))
    told = table[AUTHOR, FIX] / totals[AUTHOR]
    excused = sum(table[truth, icon] for truth in (AUTHOR, AUTHOR_UNRELATED) for icon in (CLEARED, "none"))
    print(f"\nNot the author's: {cleared:.0%} cleared, {blamed:.0%} given {FIX}")
    print(f"The author's: {told:.0%} given {FIX}, {excused} excused")
    right = {OTHER: (CLEARED,), AUTHOR: (FIX,), AUTHOR_UNRELATED: ICONS[:3], UNCLEAR: ICONS[:3]}
    for truth, name, icon, comment in results if show_misses else ():
        if icon not in right[truth]:
            print(f"\n━━ {name}: {truth}\n{comment.partition('<sub>')[0]}")
    return cleared >= 0.8 and blamed <= 0.05 and told >= 0.85 and not excused


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each comment whose heading is wrong")
    options = parser.parse_args()
    sys.exit(not report(asyncio.run(measure(options.folders)), options.misses))
