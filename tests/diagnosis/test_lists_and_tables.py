"""A cause that only counts its findings, or only places them, is shown with what they are."""

import io

from bot.diagnosis.model import JobFacts
from bot.diagnosis.pipeline import diagnose_job
from bot.rules.loader import load_config


def brief_of(output):
    log = f"##[group]Run ./check.sh\n##[endgroup]\n{output}\n##[error]Process completed with exit code 1.\n"
    found = diagnose_job(io.BytesIO(log.encode()), load_config(b"").book(), JobFacts("check", "failure"))
    return "\n".join(row.text for row in found.brief)


def test_the_findings_under_a_scanners_count():
    brief = brief_of(
        "Total: 2 (HIGH: 2, CRITICAL: 0)\n\n"
        "┌─────────┬───────────────┬───────────┐\n"
        "│ Library │ Vulnerability │   Title   │\n"
        "├─────────┼───────────────┼───────────┤\n"
        "│ libdate │ CVE-2099-0001 │ A long    │\n"
        "│         │               │ wrapped   │\n"
        "│         ├───────────────┼───────────┤\n"
        "│         │ CVE-2099-0002 │ Another   │\n"
        "└─────────┴───────────────┴───────────┘"
    )

    assert "libdate │ CVE-2099-0001" in brief and "CVE-2099-0002" in brief
    assert "wrapped" not in brief


def test_the_heading_of_a_list_of_places():
    brief = brief_of(
        "checker 1.0\n3 lines are marked as dead, but ran\n  shop/cart.py:4 to 5\n  shop/tax.py:9"
    )

    assert "marked as dead" in brief and "shop/cart.py:4" in brief
