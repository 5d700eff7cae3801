"""What failures in different repositories can have in common. A fingerprint holds a test or a file too."""

import re

from bot.diagnosis.fingerprint import fingerprint, is_generic
from bot.diagnosis.model import Failure
from bot.diagnosis.nature_data import is_listed, says, service_at, wording

_LEAD = re.compile(r"^(?:E {2,}|[\s:,-]+)")


def signature_of(failure: Failure) -> str | None:
    """The same for each failure of one outage, and for one error in any test or file."""
    return service_at(host) if (host := outage_of(failure)) else error_of(failure)


def is_outage(failure: Failure) -> bool:
    """Whether a service outside the job failed. Running code may have its own, so it must name the host."""
    is_remote = failure.category == "network" or is_listed(failure.rule, "service")
    if not (failure.transient and is_remote) or says(_naming_line(failure), "own_host"):
        return False
    return failure.phase is not None or says(_naming_line(failure), "host")


def outage_of(failure: Failure) -> str | None:
    """The host of the service that failed, if the error names it."""
    found = wording("host").search(_naming_line(failure)) if is_outage(failure) else None
    return found[0].lower() if found else None


def error_of(failure: Failure) -> str | None:
    """A key for the error alone. It is None where the words would fit quite different failures."""
    text = failure.text.removeprefix(failure.test or "")
    if failure.path:
        text = re.sub(rf"\S*{re.escape(failure.path)}[\d:,()]*", "", text)
    text = _LEAD.sub("", text)
    return None if is_generic(text) else fingerprint("", text)


def _naming_line(failure: Failure) -> str:
    """The first that names a host: the error itself, or else a line that goes with it."""
    around = (wording("link_to_docs").sub("", line.text) for line in failure.context)
    return next((line for line in (failure.text, *around) if says(line, "host", "own_host")), "")
