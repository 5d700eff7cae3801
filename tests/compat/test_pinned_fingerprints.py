"""A failure keeps the fingerprint under which a release stored its history."""

import pytest

from tests.compat import surface
from tests.compat.pinned import RELEASES, pinned

pytestmark = pytest.mark.parametrize("release", RELEASES)


def test_an_error_keeps_its_fingerprint(release):
    assert surface.error_fingerprints() == pinned(release, "fingerprints.json")["errors"]


def test_a_logs_failures_keep_their_fingerprints(release):
    lost = {}
    for log, fingerprints in pinned(release, "fingerprints.json")["logs"].items():
        found = surface.diagnose(log)
        lost[log] = set(fingerprints) - {failure.fingerprint for failure in found.failures + found.recovered}

    assert {log: gone for log, gone in lost.items() if gone} == {}


def test_a_line_keeps_its_fingerprint_whatever_rule_it_gains(release):
    then = pinned(release, "outages.json")

    assert {line: surface.fingerprint_of_line(line) for line in then} == then
