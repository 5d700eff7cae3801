"""Exit statuses: 0 when a command did its work, 1 when a check finds problems, 2 for unusable input."""

import sys
from typing import NoReturn

PROBLEMS_FOUND = 1
UNUSABLE_INPUT = 2
INTERRUPTED = 130


def refuse(message: str) -> NoReturn:
    print(f"whyred: {message}", file=sys.stderr)
    raise SystemExit(UNUSABLE_INPUT)
