"""`explain_job`'s evidence against a log's last 500 lines, which is what GitHub's own MCP server offers.

python -m benchmarks.evidence FOLDER

The last lines are counted as `gh` and the API give them, and also without their timestamps and colours.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.accuracy import open_log
from bot.cli.mcp.results import numbered
from bot.cli.mcp.server import EVIDENCE_CHARS
from bot.diagnosis.excerpt.widen import excerpt_within
from bot.diagnosis.pipeline import diagnose_job
from bot.logs.clean import clean
from bot.logs.formats import job_logs
from bot.rules.book import rulebook

TAIL = 500


def measure(folder, max_chars):
    totals = Counter()
    for label in map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()):
        wanted = set(label.get("cause_lines") or ())
        with open_log(folder, f"{label['id']}.log") as file:
            for log in job_logs(file) if wanted else ():
                log.file.seek(0)
                raw = log.file.read().removesuffix(b"\n").split(b"\n")
                # In a file of several jobs, each job's lines count from its own start.
                own = {line - log.first_line + 1 for line in wanted} & set(range(1, len(raw) + 1))
                if own:
                    log.first_line = 1
                    lines, _ = excerpt_within(log, diagnose_job(log.file, rulebook()), max_chars)
                    tail = b"\n".join(raw[-TAIL:]) + b"\n"
                    totals.update(
                        logs=1,
                        labelled=len(own),
                        ours=len(own & {row.line for row in lines}),
                        theirs=sum(line > len(raw) - TAIL for line in own),
                        our_chars=len(numbered(lines)),
                        raw_chars=len(tail.decode(errors="replace")),
                        clean_chars=len(clean(tail).decode()),
                    )
    return totals


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--max-chars", type=int, default=EVIDENCE_CHARS)
    options = parser.parse_args()
    found = measure(options.folder, options.max_chars)
    raw, cleaned = (found["our_chars"] / found[kind] for kind in ("raw_chars", "clean_chars"))
    print(f"{found['logs']} logs with {found['labelled']} labelled lines")
    print(f"explain_job holds {found['ours']} of them, and the last {TAIL} lines hold {found['theirs']}")
    print(f"it takes {raw:.2f} of their characters, or {cleaned:.2f} without timestamps and colours")
    sys.exit(not (found["ours"] >= found["theirs"] and cleaned <= 0.2))
