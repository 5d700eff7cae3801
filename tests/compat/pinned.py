"""The records of the releases. A failed test of one is a broken promise: mend the code, not the record."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
# Each release, with the revision of its schema.
RELEASES = {"0.1.0": "0001", "0.2.0": "0002", "0.3.0": "0003"}


def pinned(release, name):
    return json.loads((FOLDER / release / name).read_bytes())


def holds(now, then):
    """Whether a JSON value has all that an older one had."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
