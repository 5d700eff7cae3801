"""Which repository, API and token the terminal takes. It follows `gh`."""

import pytest

from bot.cli.lookup.question import parse_question
from bot.settings import SettingsError
from tests.support.checkout import checkout, environment, git

PUBLIC, TENANT, SERVER = "https://api.github.com", "https://api.acme.ghe.com", "https://code.example/api/v3"
ON_TENANT, ON_SERVER = (
    {"GH_HOST": "acme.ghe.com"},
    {"GH_HOST": "code.example", "GH_ENTERPRISE_TOKEN": "server"},
)


@pytest.fixture
def folder(tmp_path):
    return checkout(tmp_path / "app", "fix", origin="https://github.com/me/app")


@pytest.fixture
def ask(folder, tmp_path, monkeypatch):
    def ask(repo=None, logins=None, **env):
        for name, value in (environment(tmp_path, **logins or {}) | {"GH_TOKEN": "plain"} | env).items():
            monkeypatch.setenv(name, value)
        ask.question = question = parse_question(None, repo, folder)
        return (
            question.settings.gh_api_url,
            question.address.repo,
            question.settings.gh_token.get_secret_value(),
        )

    return ask


@pytest.mark.parametrize(
    ("repo", "env", "expected"),
    [
        ("acme/app", {}, (PUBLIC, "acme/app", "plain")),
        ("github.com/acme/app", ON_SERVER, (PUBLIC, "acme/app", "plain")),
        ("acme/app", ON_SERVER, (SERVER, "acme/app", "server")),
        ("acme/app", ON_TENANT, (TENANT, "acme/app", "plain")),
        ("acme.ghe.com/acme/app", {}, (TENANT, "acme/app", "plain")),
        ("acme.ghe.com/acme/app", {"logins": {"acme.ghe.com": "stored"}}, (TENANT, "acme/app", "stored")),
        (None, ON_TENANT | {"logins": {"github.com": "stored"}}, (PUBLIC, "me/app", "stored")),
        (None, {"GH_REPO": "acme/app"}, (PUBLIC, "acme/app", "plain")),
        (None, ON_SERVER | {"GH_REPO": "code.example/acme/app"}, (SERVER, "acme/app", "server")),
        ("acme/docs", {"GH_REPO": "acme/app"}, (PUBLIC, "acme/docs", "plain")),
        ("acme/app", ON_TENANT | {"GH_API_URL": SERVER}, (SERVER, "acme/app", "plain")),
    ],
)
def test_the_host_and_its_token(ask, repo, env, expected):
    assert ask(repo, **env) == expected


@pytest.mark.parametrize(
    ("repo", "env"),
    [
        ("github.com/acme/app", ON_TENANT),
        ("other.ghe.com/acme/app", ON_TENANT),
        ("acme.ghe.com/acme/app", {"GH_API_URL": SERVER}),
        ("code.example/acme/app", {"GH_ENTERPRISE_TOKEN": "server"}),
        ("acme/app", {"GH_HOST": "code.example"}),
    ],
)
def test_a_token_for_one_host_goes_to_no_other(ask, repo, env):
    with pytest.raises(SettingsError, match="there is no token for"):
        ask(repo, **env)


def test_a_remote_on_gh_host_goes_first(ask, folder):
    git(folder, "remote", "add", "work", "https://code.example/acme/app")

    assert ask(**ON_SERVER) == (SERVER, "acme/app", "server")


@pytest.mark.parametrize(("resolved", "repo"), [("base", "me/app"), ("third/app", "third/app")])
def test_the_default_that_gh_has_set_is_final(ask, folder, resolved, repo):
    git(folder, "remote", "add", "upstream", "https://github.com/acme/app")
    assert (ask()[1], ask.question.may_be_a_fork) == ("acme/app", True)

    git(folder, "config", "remote.origin.gh-resolved", resolved)

    assert (ask()[1], ask.question.may_be_a_fork) == (repo, False)
