"""A failure is still found by the fingerprint under which a release stored its history."""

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
        lost[log] = set(fingerprints) - {
            name for one in found.failures + found.recovered for name in one.fingerprints
        }

    assert {log: gone for log, gone in lost.items() if gone} == {}


def test_a_line_is_found_by_its_fingerprint_whatever_rule_it_gains(release):
    then = pinned(release, "outages.json")

    now = {line: surface.failure_of_line(line) for line in then}

    assert [line for line, name in then.items() if name and name not in now[line].fingerprints] == []
