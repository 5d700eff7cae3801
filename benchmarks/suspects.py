"""How often the first suspect is where the later fix went.

python -m benchmarks.suspects CHANGES [--clones FOLDER] [--list]
python -m benchmarks.suspects CHANGES --comments 30

CHANGES is the folder in which the real changes are laid out. FOLDER holds each repository as OWNER+NAME/repo,
and gives the fixes' lines. `--comments` prints the server's comments on failures drawn at random, to be read.
"""

import argparse
import asyncio
import io
import random
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.samples import samples_in
from benchmarks.verdicts import result_of
from bot.cli.demo.stage import open_stage
from bot.diagnosis.model import JobFacts
from bot.diagnosis.pipeline import diagnose_job
from bot.rules.loader import load_config
from bot.verdict.change import Change, ChangedFile
from bot.verdict.decide import decide
from bot.verdict.facts import BaseResult, Case, Facts
from bot.verdict.suspects import suspects_for

NEAR_LINES = 3


def first_suspect(sample, rules):
    """Without the server: the job passed on base, unless the failure was there before."""
    diagnosis = diagnose_job(io.BytesIO(sample.head.log), rules.book(), JobFacts(sample.job, "failure"))
    files = (
        ChangedFile(f["filename"], f["status"], f.get("patch"), f.get("previous_filename"))
        for f in sample.files
    )
    base = BaseResult("main", "passed" if sample.base else "unknown")
    case = Case(sample.job, "", "failure", diagnosis, 0, run_id=1, base=base)
    facts = Facts("", 0, (case,), Change(tuple(files), all_listed=True))
    return next(iter(suspects_for(decide(facts, rules), facts)[0]), None)


def is_near_the_fix(label, suspect, clones):
    """Commits may lie between the failure and its fix, so the line is followed through them."""

    def diff(old, new):
        repository = clones / label["repo"].replace("/", "+") / "repo"
        command = ["git", "-C", repository, "--literal-pathspecs", "diff", "--no-ext-diff", "--no-textconv"]
        done = subprocess.run([*command, old, new, "--", suspect.path], capture_output=True, check=True)
        patch = "".join(done.stdout.decode(errors="replace").partition("\n@@ ")[1:]).strip("\n")
        return ChangedFile(suspect.path, "modified", patch)

    before = f"{label['fix']}^"
    line = diff(label["head"], before).line_in_head(suspect.line)
    rows = diff(before, label["fix"]).rows()
    return any(abs(old - line) <= NEAR_LINES for old, _, text in rows if text[:1] in ("+", "-"))


def measure(samples, clones, show_each):
    rules, counts = load_config(b""), Counter()
    for sample in samples:
        suspect, fixed = first_suspect(sample, rules), sample.label["fixed"]
        if sample.whose != "author":
            outcome = "not the author's, " + ("a suspect" if suspect else "no suspect")
        elif not fixed:
            outcome = "no known fix, " + ("a suspect" if suspect else "no suspect")
        else:
            outcome = "none" if suspect is None else "right" if suspect.path in fixed else "wrong"
            counts["with a fix"] += 1
            counts["fix in the change"] += any(file["filename"] in fixed for file in sample.files)
        counts[outcome] += 1
        if outcome == "right" and clones and suspect.line:
            counts["near"] += is_near_the_fix(sample.label, suspect, clones)
        if show_each and (suspect or sample.whose == "author"):
            print(sample.id, outcome, *((suspect.clue.name, suspect.path, suspect.line) if suspect else ()))
    total = counts.pop("with a fix", 0)
    print(f"\n| Of {total} authors' failures with a known fix | Count | Share |\n|---|--:|--:|")
    for key, words in {
        "right": "The first suspect is in a file that the fix changed",
        **({"near": f"It is within {NEAR_LINES} lines of the fix"} if clones else {}),
        "wrong": "It is in another file",
        "none": "There is none",
        "fix in the change": "The fix changed any file of the change",
    }.items():
        count = counts.pop(key, 0)
        print(f"| {words} | {count} | {count / (total or 1):.0%} |")
    print("", *(f"{outcome}: {count}" for outcome, count in sorted(counts.items())), sep="\n")


async def print_comments(samples):
    async with open_stage(debounce=0) as stage:
        stage.repo.github.rate_limit = None
        for number, sample in enumerate(samples):
            comment = (await result_of(stage, number, sample)).comment.partition("<sub>")[0]
            print(f"\n━━ {sample.id} ({sample.whose}): {sample.label['evidence']}\n{comment}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("changes", type=Path)
    parser.add_argument("--clones", type=Path)
    parser.add_argument("--list", action="store_true", help="print each first suspect")
    parser.add_argument("--comments", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    every = samples_in(options.changes)
    if options.comments:
        asyncio.run(print_comments(random.Random(options.seed).sample(every, options.comments)))
    else:
        measure(every, options.clones, options.list)
