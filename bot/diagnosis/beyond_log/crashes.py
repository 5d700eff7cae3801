"""An action that dies of an uncaught exception fails its job, but the runner leaves no mark in the log."""

import re

from bot.diagnosis.scan.scanner import Scan


def last_action_crashed(scan: Scan) -> bool:
    """Node.js signs such an exit with its version."""
    last = next((step for step in reversed(scan.layout.steps) if step.kind != "post"), None)
    if last is None or last.kind != "action" or last.tolerated or scan.layout.cache_saved:
        return False
    return bool(re.fullmatch(r"Node\.js v[\d.]+", scan.text_at(last.last_line)))
