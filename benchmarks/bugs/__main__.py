"""Write failed jobs whose truth is known, one JSON object a line. See README.md in this folder."""

import argparse
import json
import shutil
import sys
from collections import Counter
from pathlib import Path

from benchmarks.bugs.cases import generate
from benchmarks.bugs.tools import TOOLS


def say(message):
    print(message, file=sys.stderr)


def counts(tools, total):
    """Divide `total` cases among the tools by their shares."""
    shares, made, result = sum(tool.share for tool in tools), 0, []
    for tool in tools:
        result.append(round((total - made) * tool.share / shares))
        shares, made = shares - tool.share, made + result[-1]
    return result


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bugs", description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--cases", type=int, default=200, help="how many in all (default: %(default)s)")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="may be repeated (default: all)")
    options = parser.parse_args(arguments)
    if options.cases < 1:
        parser.error("--cases must be at least 1")

    tools = []
    for name in dict.fromkeys(options.tool or TOOLS):
        if missing := [program for program in TOOLS[name].needs if not shutil.which(program)]:
            say(f"{name}: skipped, because {' and '.join(missing)} is not on PATH")
        else:
            tools.append(TOOLS[name])
    if not tools:
        parser.error("none of the tools is installed")

    written = 0
    with options.out.open("w", encoding="utf-8") as out:
        for tool, count in zip(tools, counts(tools, options.cases), strict=True):
            whose = Counter()
            for case in generate(tool, options.seed, count, say):
                print(json.dumps(case), file=out, flush=True)
                whose[case["whose"]] += 1
            say(f"{tool.name}: {whose.total()} cases {dict(whose)}")
            written += whose.total()
    return 0 if written == options.cases else 1


if __name__ == "__main__":
    sys.exit(main())
