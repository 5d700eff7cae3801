"""Measures the CPU time of `whyred explain --json` as a whole process: on real logs, then on huge ones.

python -m benchmarks.speed FOLDER [--against OTHER_WHYRED] [--megabytes 500]

FOLDER holds `*.log` or `*.log.gz`. OTHER_WHYRED is the command of another installation, such as a release.
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from operator import truediv
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.big_log import SHAPES, write_log

MAX_MEGABYTES = 150
# Of release 0.2.0's CPU time.
MAX_SHARE_OF_ALL = 0.65
MAX_SHARE_OF_MEDIAN = 0.8

Command = list[str | Path]


class Run(NamedTuple):
    seconds: float
    megabytes: float


def run(command: Command) -> Run:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[0]} exited with {process.returncode}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(usage.ru_utime + usage.ru_stime, peak / 10**6)


def in_turn(commands: list[Command], rounds: int) -> list[list[float]]:
    """Each command's seconds in each round. They take turns, so that a busy machine slows them alike."""
    seconds = [[run(command).seconds for command in commands] for _ in range(rounds + 1)]
    return [list(column) for column in zip(*seconds[1:], strict=True)]  # the first round wrote the bytecode


def installed(name: str) -> str | None:
    return shutil.which(name, path=Path(sys.executable).parent)


def unpacked(folder: Path, scratch: Path) -> list[Path]:
    """Smallest first."""
    for path in folder.glob("*.log*"):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        (scratch / path.name.removesuffix(".gz")).write_bytes(data)
    return sorted(scratch.iterdir(), key=lambda path: path.stat().st_size) or sys.exit(f"no log in {folder}")


def real_logs(logs: list[Path], whyred: Command, other: str | None) -> bool:
    middle, holds = logs[len(logs) // 2], True
    print("| Input | Size | Seconds | Beside | Its seconds | Share | Middle half of the rounds |")
    print("|---|--:|--:|---|--:|--:|--:|")
    for name, paths, rounds, limit in (
        (f"All {len(logs)} logs in one call", logs, 7, MAX_SHARE_OF_ALL),
        ("The median log", [middle], 101, MAX_SHARE_OF_MEDIAN),
    ):
        others: dict[str, Command] = {"The other whyred": [other, *whyred[1:]]} if other else {}
        if len(paths) == 1 and (peer := installed("pipelinemd")):
            others["`pipelinemd distill`"] = [peer, "distill"]
        ours, *theirs = in_turn([[*program, *paths] for program in (whyred, *others.values())], rounds)
        row = f"| {name} | {sum(path.stat().st_size for path in paths) / 10**6:.2f} MB | {median(ours):.2f} |"
        if not others:
            print(row, "| | | |")
        for (beside, program), seconds in zip(others.items(), theirs, strict=True):
            low, share, high = quantiles(map(truediv, ours, seconds))
            print(f"{row} {beside} | {median(seconds):.2f} | {share:.2f} | {low:.2f} to {high:.2f} |")
            holds &= program[0] != other or share <= limit
    return holds


def huge_logs(path: Path, whyred: Command, megabytes: int) -> bool:
    """Five times the log should take at most about five times as long, in the same memory."""
    print(f"\n| Log | {megabytes // 5} MB | {megabytes} MB | Peak memory |\n|---|--:|--:|--:|")
    holds = True
    for shape in SHAPES:
        small, large = (run([*whyred, write_log(path, size, shape)]) for size in (megabytes // 5, megabytes))
        print(f"| {shape} | {small.seconds:.1f} s | {large.seconds:.1f} s | {large.megabytes:.0f} MB |")
        holds &= large.megabytes < MAX_MEGABYTES and large.seconds < 7 * small.seconds
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--against", metavar="OTHER_WHYRED", help="compare with this command")
    parser.add_argument("--megabytes", type=int, default=500, help="size of the huge logs; 0 skips them")
    options = parser.parse_args()
    whyred: Command = [installed("whyred") or sys.exit("whyred is not installed"), "explain", "--json"]
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as bytecode:
        # Every program runs byte-compiled, however it was installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        quick = real_logs(unpacked(options.folder, Path(scratch)), whyred, options.against)
        bounded = not options.megabytes or huge_logs(Path(scratch, "huge.log"), whyred, options.megabytes)
    sys.exit(None if quick and bounded else "A target was missed.")


if __name__ == "__main__":
    main()
