import os

import pytest
from honcho.environ import parse as parse_as_honcho

from bot.app.setup.credentials import NewApp, save
from bot.settings import load_settings


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYRED_ENV_FILE", str(tmp_path / ".env"))
    return tmp_path / ".env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_saving_keeps_the_other_lines_however_the_file_was_written(env_file, encoding, newline):
    before = "export gh_secret = \n# café\n\nPORT=9000"
    env_file.write_text(before, encoding=encoding, newline=newline)

    save(env_file, {"GH_SECRET": "new"})

    assert env_file.read_text(encoding="utf-8") == "# café\n\nPORT=9000\nGH_SECRET=new\n"
    assert env_file.stat().st_mode & 0o777 == 0o600
    assert [path.name for path in env_file.parent.iterdir()] == [".env"]


@pytest.mark.parametrize("secret", ["0123abcd", 'a "b" #c\\d'])
def test_whyred_and_honcho_read_back_what_was_saved(github, env_file, secret):
    key = github.env()["GH_PRIVATE_KEY"]
    app = NewApp(id=7, pem=key, webhook_secret=secret, client_id="Iv1.8a61", client_secret=secret)
    variables = app.variables("https://ci.example.com:8443/bot")

    save(env_file, variables)

    settings = load_settings()
    assert (settings.gh_app_id, settings.private_key(), settings.gh_secret.get_secret_value()) == (
        7,
        key,
        secret,
    )
    assert parse_as_honcho(env_file.read_text()) == variables


def test_a_full_disk_leaves_the_old_file_and_no_draft(env_file, monkeypatch):
    def no_space(*paths):
        raise OSError(28, "No space left on device")

    env_file.write_text("PORT=9000\n")
    monkeypatch.setattr(os, "replace", no_space)

    with pytest.raises(OSError, match="No space"):
        save(env_file, {"GH_SECRET": "new"})

    assert [path.read_text() for path in env_file.parent.iterdir()] == ["PORT=9000\n"]


def test_a_link_is_followed_and_a_special_file_is_left_alone(env_file, tmp_path):
    env_file.symlink_to(tmp_path / "real")
    save(env_file, {"GH_SECRET": "new"})
    assert (tmp_path / "real").read_text() == "GH_SECRET=new\n"

    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not a regular file"):
        save(tmp_path / "pipe", {"GH_SECRET": "new"})
