import pytest

from bot.logs.clean import shown
from bot.logs.redact import redact

SECRET = "Zq8" * 12  # put together here, so that no scanner takes this file for a leak


@pytest.mark.parametrize(
    "template",
    [
        "ghp_{}",
        "cloning with ghs_12345_eyJhbGciOi.{}.a-b_c now",
        "github_pat_{}",
        "glpat-{}",
        "npm_{}",
        "xoxb-{}",
        "sk-ant-{}",
        "eyJhbGciOiJIUzI1.{}.c2ln",
        "https://ci:{}@example.com/a.git",
        "https://{}@example.com/a.git",
        "postgres://app:p@{}@db/app",
        "https://example.com/a?sv=1&sig={}&se=2",
        "https://example.com/a?X-Amz-Signature={}",
        "Authorization: Bearer {}",
        "extraheader = AUTHORIZATION: basic {}",
        "password={}",
        "DB_PASSWORD: {}",
        "AWS_SECRET_ACCESS_KEY = {}",
        "SECRET_KEY_BASE={}",
        '{{"client_secret": "{}"}}',
        "//registry.example.com/:_authToken={}",
        "deploy --token {}",
        "curl -u ci:{} https://example.com",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
        "MIIE{0}+/{0}",
    ],
)
def test_a_secret_is_masked(template):
    masked = redact(template.format(SECRET))
    assert "Zq8" not in masked and "***" in masked


@pytest.mark.parametrize(
    "text",
    [
        "SyntaxError: Unexpected token: punc",
        "SyntaxError: Unexpected token: '<'",
        "tests/test_auth.py::test_password_reset FAILED",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "3f786850e387550fdab836ed7e6dc881de23001b3f786850e387550fdab836ed",
        "/home/runner/work/application/application/src/components/Cart",
        "git@github.com:acme/app.git",
        "https://registry.example.com/@acme/widget",
        "Input required and not supplied: token",
        "assert token == expected",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_a_secret_is_masked_before_the_line_is_cut():
    assert "ghp_" not in shown("x " * 245 + "ghp_" + SECRET)


def test_control_characters_cannot_hide_a_secret_or_reach_a_terminal():
    assert shown("ghp_\x00" + SECRET + " \x1b\x07\u202e") == "***"
