"""Counts and lists the lines of real logs that redaction changes, to show that ordinary text stays readable.

python -m benchmarks.redaction FOLDER... [--list]
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bot.logs.formats import job_logs
from bot.logs.redact import MASK, redact

ALREADY_MASKED = (MASK, "[secure]")  # by GitHub and Jenkins; by Travis


def lines_in(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.log*")):
        with path.open("rb") as file:
            for log in job_logs(file):
                for _, text in log.read():
                    yield from text.decode(errors="replace").splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="show each kind of changed line, as redacted")
    options = parser.parse_args()
    lines = Counter(line for folder in options.folders for line in lines_in(folder))
    changed = {line: masked for line in lines if (masked := redact(line)) != line}
    newly = [line for line in changed if not any(mask in line for mask in ALREADY_MASKED)]
    print(f"Lines: {lines.total():,}")
    print(f"Changed: {sum(lines[line] for line in changed):,}")
    print(f"Changed, and not masked by the CI system before: {sum(lines[line] for line in newly):,}")
    if options.list:
        kinds: Counter[str] = Counter()
        for line in newly:
            start = max(0, changed[line].find(MASK) - 60)
            kinds[re.sub(r"\d+", "0", changed[line][start : start + 100].strip())] += lines[line]
        for kind, count in kinds.most_common():
            print(f"{count:6}  {kind}")


if __name__ == "__main__":
    main()
