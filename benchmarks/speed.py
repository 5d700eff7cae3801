"""Times `whyred explain` beside other ways to match a log, as whole processes, and measures its memory.

python -m benchmarks.speed [--megabytes 100] [--sample 3] [--memory-megabytes 500]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.big_log import CAUSE, SHAPES, write_log
from bot.rules.packs import builtin_rules

EXPLAIN = [sys.executable, "-m", "bot", "explain", "--json"]
MAX_MEGABYTES = 150
LINE_BY_LINE = """
import re, sys
patterns = [re.compile(line) for line in open(sys.argv[1], encoding="utf-8").read().splitlines()]
with open(sys.argv[2], encoding="utf-8", errors="replace") as log:
    print(sum(1 for line in log for pattern in patterns if pattern.search(line)))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def run(command: list[str | Path], times: int = 1) -> Run:
    """The fastest of `times` runs."""
    runs = []
    for _ in range(times):
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1) or not output:
            sys.exit(f"{command[0]} exited with {process.returncode}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        runs.append(Run(time.perf_counter() - started, peak / 10**6, output))
    return min(runs)


def write_patterns(path: Path, as_bytes: bool = False) -> Path:
    """The built-in rules' patterns, in the syntax that `re` and ripgrep share."""
    patterns = []
    for rule in builtin_rules():
        patterns += [re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", text) for text in rule.contains]
        patterns += rule.match
    # `re` wants flags first and ripgrep lets them leak into the next pattern, so they get a group.
    lines = [f"(?i:{pattern[4:]})" if pattern.startswith("(?i)") else pattern for pattern in patterns]
    text = "\n".join(lines) + "\n"
    if as_bytes:
        text = re.sub(
            r"[^\x00-\x7f]", lambda char: "".join(f"\\x{byte:02x}" for byte in char[0].encode()), text
        )
    path.write_text(text, encoding="utf-8")
    return path


def tool(name: str) -> str:
    found = shutil.which(name, path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    return found or sys.exit(f"{name} is not installed")


def compare(folder: Path, megabytes: int, sample: int) -> bool:
    log, patterns = write_log(folder / "job.log", megabytes), write_patterns(folder / "patterns.txt")
    part = log if sample == megabytes else write_log(folder / "part.log", sample)
    ours = run([*EXPLAIN, log], times=3)
    if json.loads(ours.output)["cause"]["text"] != CAUSE:
        sys.exit("whyred did not find the cause")
    start_up = run([*EXPLAIN, write_log(folder / "empty.log", 0)], times=5).seconds
    print(f"whyred on {megabytes} MB: {ours.seconds:.2f} s, of which start-up {start_up:.2f} s\n")
    ripgrep: list[str | Path] = [tool("rg"), "--text", "--count", "--file"]
    tuned = [
        *ripgrep,
        write_patterns(folder / "bytes.txt", as_bytes=True),
        "--no-unicode",
        "--dfa-size-limit=1G",
    ]
    scale = megabytes / sample
    others = [
        ("ripgrep", 1, run([*ripgrep, patterns, part]).seconds * scale),
        ("pipelinemd distill", 25, run([tool("pipelinemd"), "distill", log]).seconds),
        ("re, line by line", 50, run([sys.executable, "-c", LINE_BY_LINE, patterns, log]).seconds),
    ]
    others.append(("ripgrep --no-unicode --dfa-size-limit=1G", 0, run([*tuned, log], times=3).seconds))
    print("| Tool | Seconds | Times whyred's | Target |\n|---|---|---|---|")
    for name, target, seconds in others:
        print(f"| {name} | {seconds:.1f} | {seconds / ours.seconds:.1f} | {target or ''} |")
    if scale != 1:
        print(f"\nripgrep with its defaults read {sample} MB, and its time is scaled.")
    return all(seconds / ours.seconds >= target for _, target, seconds in others)


def stress(folder: Path, megabytes: int) -> bool:
    """Five times the log should take at most about five times as long, in the same memory."""
    print(f"\n| Log | {megabytes // 5} MB | {megabytes} MB | Peak memory |\n|---|---|---|---|")
    holds = True
    for shape in SHAPES:
        small, large = (
            run([*EXPLAIN, write_log(folder / "job.log", size, shape)])
            for size in (megabytes // 5, megabytes)
        )
        print(f"| {shape} | {small.seconds:.1f} s | {large.seconds:.1f} s | {large.megabytes:.0f} MB |")
        holds &= large.megabytes < MAX_MEGABYTES and large.seconds < 7 * small.seconds
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=100, help="size of the log compared on; 0 skips")
    parser.add_argument(
        "--sample", type=int, default=3, help="MB for ripgrep with its defaults, which would take an hour"
    )
    parser.add_argument("--memory-megabytes", type=int, default=500, help="size of the awkward logs; 0 skips")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, size = Path(scratch), options.megabytes
        fast = not size or compare(folder, size, min(options.sample, size))
        bounded = not options.memory_megabytes or stress(folder, options.memory_megabytes)
    sys.exit(None if fast and bounded else "A target was missed.")


if __name__ == "__main__":
    main()
