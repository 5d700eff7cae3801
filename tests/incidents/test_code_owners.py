import pytest

from bot.insights.code_owners import CodeOwners

FILE = """\
# Everything else
*                 @acme/all
*.js              @web  # and nobody else, such as @mallory
/build/logs/      @logs ops@acme.example
docs/*            @docs
apps/             @apps
**/fixtures       @qa
/apps/unowned
/app/[id]/        @routes
/my\\ files/      @spaces
!/build/logs/keep @negated
/build/           not-an-owner
/Größe/           @umlaut
"""


@pytest.mark.parametrize(
    ("path", "owners"),
    [
        ("README.md", ["@acme/all"]),
        ("src/deep/index.js", ["@web"]),
        ("src/index.JS", ["@acme/all"]),
        ("build/logs/keep", ["@logs", "ops@acme.example"]),
        ("src/build/logs/a", ["@acme/all"]),
        ("docs/start.md", ["@docs"]),
        ("docs/api/start.md", ["@acme/all"]),
        ("src/apps/index.js", ["@apps"]),
        ("tests\\fixtures\\a.py", ["@qa"]),
        ("apps/unowned/a.py", []),
        ("app/[id]/page.tsx", ["@routes"]),
        ("app/i/page.tsx", ["@acme/all"]),
        ("./my files/a", ["@spaces"]),
    ],
)
def test_the_last_line_that_matches_decides(path, owners):
    assert CodeOwners(FILE.encode()).of([path]) == owners


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_it_is_read_however_it_was_saved(encoding):
    saved = FILE.removeprefix("# Everything else\n").replace("\n", "\r\n").encode(encoding)

    assert CodeOwners(saved).of(["a", "Größe/a", "b"]) == ["@acme/all", "@umlaut"]


def test_a_pattern_that_would_backtrack_for_years_does_not():
    assert CodeOwners(b"*a" * 100 + b"*a? @slow\n\\\n").of(["a" * 90, "\ud800a"]) == []
