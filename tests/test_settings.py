import base64

import pytest

from bot.sandbox.auth import private_key_pem
from bot.settings import Settings, SettingsError, load_settings


@pytest.mark.parametrize(
    "written",
    [
        lambda pem: pem,
        lambda pem: pem.replace("\n", "\\n"),
        lambda pem: '"' + pem.replace("\n", "\r\n") + '"',
        lambda pem: base64.encodebytes(pem.encode()).decode(),
    ],
    ids=["plain", "literal backslash n", "quoted with CRLF", "base64"],
)
def test_the_key_in_any_of_its_forms(written):
    assert Settings(gh_private_key=written(private_key_pem())).private_key() == private_key_pem()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.pem").write_text(private_key_pem(), encoding, newline="\r\n")
    (tmp_path / ".env").write_text(
        "GH_APP_ID=12\n\ngh_private_key_path=key.pem\nPORT=\n", encoding, newline="\r\n"
    )

    settings = load_settings()

    assert (settings.gh_app_id, settings.port, settings.private_key()) == (12, 8080, private_key_pem())
    assert settings.missing_credentials == ["GH_SECRET"]


def test_a_bad_value_is_named_but_not_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GH_APP_ID", "pasted-secret")

    with pytest.raises(SettingsError, match=r"^GH_APP_ID: ") as raised:
        load_settings()

    assert "pasted-secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("api", "site"),
    [
        ("https://api.github.com/", "https://github.com"),
        ("https://git.example.com/api/v3/", "https://git.example.com"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com"),
    ],
)
def test_the_site_follows_from_the_api(api, site):
    assert Settings(gh_api_url=api).web_url == site
