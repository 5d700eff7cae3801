"""Scores the classifier on folders of labelled logs, apart for the owners tuned on and those held out.

python -m benchmarks.accuracy FOLDER... [--baseline]

A folder holds `labels.jsonl`, and for each label `ID.log` or `ID.log.gz` (and `ID.passing.log[.gz]`).
A label with no `outcome` is of a job that failed.
"""

import argparse
import hashlib
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, BinaryIO

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis
from bot.diagnosis.pipeline import diagnose_file
from bot.rules.book import rulebook

Label = dict[str, Any]
PARTS = ("tuned", "held out", "all")
# These two share their workflows, so tuning on one would leak into the other.
SAME_OWNER = {"link-foundation": "link-assistant"}


def is_held_out(label: Label) -> bool:
    if not (repository := label.get("repo") or label.get("project")):
        return False
    owner = repository.split("/")[0].lower()
    return int(hashlib.sha256(SAME_OWNER.get(owner, owner).encode()).hexdigest(), 16) % 3 == 0


def open_log(folder: Path, name: str) -> BinaryIO:
    return (folder / name if (folder / name).exists() else folder / f"{name}.gz").open("rb")


def diagnose(folder: Path, label: Label, with_baseline: bool) -> Diagnosis:
    """The labelled job of a file that holds several; else its first job with a cause."""
    baseline = None
    if with_baseline:
        with open_log(folder, f"{label['id']}.passing.log") as passing:
            baseline = Baseline.from_file(passing)
    with open_log(folder, f"{label['id']}.log") as log:
        jobs = list(diagnose_file(log, rulebook(), baseline))
    return min(jobs, key=lambda job: (job.job != label.get("job", ""), job.cause is None))


def marks_for(label: Label, found: Diagnosis) -> dict[str, bool]:
    cause = found.cause
    if label.get("outcome") == "passed":
        return {"quiet_on_pass": cause is None}
    marks = {}
    if right := set(label.get("cause_lines", ())):
        marks["top1"] = cause is not None and cause.line in right
        marks["hit30"] = any(row.line in right for row in found.excerpt)
    if "category" in label:
        marks["category"] = cause is not None and cause.category == label["category"]
    if blame := label.get("blame"):
        measure = {"change": "not_excused", "unclear": "unclear_not_excused", "infra": "infra_found"}[blame]
        marks[measure] = (cause is not None and cause.blame == "infra") == (blame == "infra")
    if tests := label.get("failed_tests"):
        named = " ".join(found.failed_tests)
        marks["tests_named"] = any(re.split("::|#| > | › ", test)[-1] in named for test in tests)
    return marks


def report(folder: Path, with_baseline: bool) -> None:
    right: Counter[tuple[str, str]] = Counter()
    total: Counter[tuple[str, str]] = Counter()
    for label in map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()):
        if with_baseline and not label.get("passing"):
            continue
        for measure, is_right in marks_for(label, diagnose(folder, label, with_baseline)).items():
            for part in (PARTS[is_held_out(label)], "all"):
                right[measure, part] += is_right
                total[measure, part] += 1
    for measure in dict.fromkeys(measure for measure, _ in total):
        cells = [(right[measure, part], total[measure, part]) for part in PARTS]
        figures = " | ".join(
            f"{hits / count:.0%} ({hits}/{count})" if count else "-" for hits, count in cells
        )
        print(f"| {folder.name} | {measure} | {figures} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--baseline", action="store_true", help="give each log its passing twin")
    options = parser.parse_args()
    print("| Set | Measure | Tuned on | Held out | All |\n|---|---|---|---|---|")
    for folder in options.folders:
        report(folder, options.baseline)


if __name__ == "__main__":
    main()
