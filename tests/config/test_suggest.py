import pytest

from bot.rules.loader import load_config
from bot.rules.suggest import suggest_rule


def test_the_draft_is_ready_to_paste():
    assert suggest_rule("ERROR: licence server lic-3:27000 refused the seat request", "network") == (
        "rules:\n"
        "  - id: refused-the-seat-request\n"
        "    title: Refused the seat request\n"
        "    contains: refused the seat request\n"
        "    category: network\n"
        "    blame: unclear\n"
        "    examples:\n"
        "      match:\n"
        "      - 'ERROR: licence server lic-3:27000 refused the seat request'\n"
    )


@pytest.mark.parametrize(
    ("line", "literal"),
    [
        ("12:00:01 could not lock /tmp/a1/db after 30 s", "could not lock"),
        ("fatal: ORA-12541: no listener at db7", "ORA-12541: no listener at"),
        ("token *** was rejected by the vault", "was rejected by the vault"),
        ("error: the 'seat' pool: #empty [today]", "the 'seat' pool: #empty [today]"),
    ],
)
def test_the_literal_leaves_out_what_varies(line, literal):
    assert load_config(suggest_rule(line, "other").encode()).rules[0].contains == (literal,)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "Error",
        "Process completed with exit code 1.",
        "The operation was canceled.",
        "make: *** [all] Error 2",
        "AssertionError: assert 3 == 4",
        "/tmp/a/b 12 0x3f",
    ],
)
def test_a_generic_line_gets_no_rule(line):
    assert suggest_rule(line, "other") is None
