import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.app.commands import parser
from bot.app.commands.parser import MAX_COMMANDS, may_hold_a_command
from bot.app.commands.parser import ParsedCommand as Command
from bot.app.commands.table import TAKES_ARGUMENT as VERBS


def find_commands(body):
    return parser.find_commands(body, VERBS)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("@bot explain", [Command("bot", "explain")]),
        ("\ufeff  @WhyRed[bot], EXPLAIN Test (3.11) \r\n", [Command("whyred", "explain", "Test (3.11)")]),
        ("Hm.\r\n@bot explain `__init__ *x*`\r\nThanks", [Command("bot", "explain", "__init__ *x*")]),
        ('@bot re-run "a [b] <c>"', [Command("bot", "rerun", "a [b] <c>")]),
        ("@bot please refresh!", [Command("bot", "refresh")]),
        ("@bot explain please", [Command("bot", "explain")]),
        ("@bot explian", [Command("bot", "help")]),
        ("> @bot rerun\n\n@bot help\n@bot help", [Command("bot", "help")]),
        ("@bot thanks", [Command("bot", parser.UNKNOWN_VERB)]),
        ("you could try @bot rerun", []),
        ("`@bot rerun`", []),
        ("`a\n@bot rerun\nb`", []),
        ("    @bot rerun", []),
        ("~~~\n@bot rerun", []),
        ("> quoted\n@bot rerun", []),
        ("<!--\n@bot rerun\n-->", []),
        ("<blockquote>\n\n@bot rerun\n\n</blockquote>\n\n@bot help", [Command("bot", "help")]),
        ("see <code>\n@bot rerun\n</code>", []),
    ],
)
def test_commands(body, expected):
    assert find_commands(body) == expected


pieces = st.sampled_from(
    ["@bot ", *VERBS, "\n", "\r\n", "\n\n", " ", "`", "```", ">", "- ", "x", "<pre>", "\0"]
)
comments = st.lists(pieces, max_size=20).map("".join)


@given(comments | st.text())
def test_any_comment_gives_a_few_known_commands(body):
    found = find_commands(body)

    assert len(found) <= MAX_COMMANDS
    assert all(command.verb in VERBS for command in found)


@given(comments)
def test_quoting_or_fencing_a_comment_silences_it(body):
    assert find_commands("\n".join(f"> {line}" for line in body.splitlines())) == []
    assert find_commands(f"~~~~\n{body}\n~~~~") == []


@given(comments)
def test_the_quick_look_misses_no_command(body):
    assert may_hold_a_command(body) or not find_commands(body)
