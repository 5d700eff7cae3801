import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.sandbox import Sandbox

COMMENT = {"body": "Hello"}


def signed(github, *, key=None, algorithm="RS256", iss=None, iat=-60, exp=540):
    now, env = int(time.time()), github.env()
    claims = {"iss": iss or env["GH_APP_ID"], "iat": now + iat, "exp": now + exp}
    return jwt.encode(claims, key or env["GH_PRIVATE_KEY"], algorithm)


async def test_the_settings_are_enough_to_get_a_working_token(github, repo, api):
    minted = await api(f"POST /app/installations/{repo.installation.id}/access_tokens", token=signed(github))
    assert minted.status == 201
    assert (await api("GET pulls", token=minted.json["token"])).status == 200


@pytest.mark.parametrize(
    ("mistake", "status", "message"),
    [
        ({"exp": 900}, 401, "too far in the future"),
        ({"exp": -1}, 401, "future time"),
        ({"iat": 120}, 401, "Issued at"),
        ({"iss": "1"}, 404, "Integration not found"),
        ({"algorithm": "HS256", "key": "k" * 32}, 401, "could not be decoded"),
    ],
)
async def test_a_wrong_jwt_is_refused(github, api, mistake, status, message):
    answer = await api("GET /app", token=signed(github, **mistake))
    assert answer.status == status
    assert message in answer.json["message"]


async def test_a_jwt_from_another_key_is_refused(github, api):
    key = rsa.generate_private_key(65537, 2048)
    assert (await api("GET /app", token=signed(github, key=key))).status == 401


async def test_jwts_and_tokens_do_not_stand_in_for_each_other(github, api):
    assert (await api("GET /app")).status == 401
    assert (await api("GET pulls", token=signed(github))).status == 401


async def test_tokens_expire(github, repo, api):
    github.expire_tokens()
    assert (await api("GET pulls")).refusal == (401, "Bad credentials")
    assert (await api("GET pulls", token=github.auth.installation_token(repo.installation))).status == 200


async def test_suspending_and_uninstalling_end_access(github, repo, api):
    mint = f"POST /app/installations/{repo.installation.id}/access_tokens"
    await github.suspend("acme")
    assert (await api(mint, token=signed(github))).refusal == (403, "This installation has been suspended")
    assert (await api("GET pulls")).status == 403
    await github.uninstall("acme")
    assert (await api(mint, token=signed(github))).status == 404
    assert (await api("GET pulls")).status == 401


async def test_an_installation_sees_only_what_it_covers(github, repo, api):
    github.repository("other/app")
    assert (await api("GET /repos/other/app")).status == 404
    await repo.set_covered(False)
    assert (await api("GET /repos/acme/app")).status == 404


async def test_permissions_are_checked_and_recorded(github, repo, api):
    await repo.open_pull()
    repo.installation.permissions["pull_requests"] = "read"
    del repo.installation.permissions["actions"]
    refused = (403, "Resource not accessible by integration")
    assert (await api("GET pulls")).status == 200
    assert (await api("POST issues/1/comments", COMMENT)).refusal == refused
    assert (await api("GET actions/runs")).refusal == refused
    assert github.permissions_used == {
        ("pull_requests", "read"),
        ("pull_requests", "write"),
        ("actions", "read"),
    }


async def test_plain_tokens_comment_under_their_own_names(github, repo, api):
    pr = await repo.open_pull()
    workflow, personal = github.workflow_token(repo), github.personal_token("maintainer")
    await api("POST issues/1/comments", COMMENT, token=workflow)
    await api("POST issues/1/comments", COMMENT, token=personal)
    assert [comment.user for comment in pr.comments] == ["github-actions[bot]", "maintainer"]
    assert (await api("GET /user", token=workflow)).status == 403
    assert (await api("GET /user", token=personal)).json["login"] == "maintainer"


async def test_a_workflow_token_writes_only_to_its_own_repository(github, repo, api):
    await repo.open_pull()
    token = github.workflow_token(github.repository("acme/other"))
    assert (await api("GET pulls", token=token)).status == 200
    assert (await api("POST issues/1/comments", COMMENT, token=token)).status == 403


async def test_anonymous_callers_read_public_data_but_no_logs(github, repo, api):
    github.repository("acme/secret", private=True)
    job = await (await (await repo.open_pull()).start_run()).finish_job("test", "failure", log="text")
    assert (await api(f"GET actions/jobs/{job.id}", token=None)).status == 200
    assert (await api(f"GET actions/jobs/{job.id}/logs", token=None)).status == 403
    assert (await api("POST issues/1/comments", COMMENT, token=None)).status == 401
    assert (await api("GET /repos/acme/secret", token=None)).status == 404


async def test_user_agent_and_api_version_are_checked(repo, api):
    await repo.open_pull()
    assert (await api("GET pulls", skip_auto_headers=["User-Agent"])).status == 403
    assert (await api("GET pulls", headers={"X-GitHub-Api-Version": "2020-01-01"})).status == 400
    assert "merge_commit_sha" in (await api("GET pulls/1")).json
    newest = await api("GET pulls/1", headers={"X-GitHub-Api-Version": "2026-03-10"})
    assert newest.status == 200
    assert "merge_commit_sha" not in newest.json


async def test_the_quota_runs_out_and_a_304_is_free(github, api):
    github.rate_limit = 2
    first = await api("GET pulls")
    again = await api("GET pulls", headers={"If-None-Match": first.headers["ETag"]})
    assert (again.status, again.headers["x-ratelimit-remaining"]) == (304, "1")
    assert (await api("GET pulls")).status == 200
    refused = await api("GET pulls")
    assert (refused.status, refused.headers["x-ratelimit-remaining"]) == (403, "0")


async def test_enterprise_server_answers_only_under_its_prefix(session):
    async with Sandbox(api_prefix="/api/v3") as github:
        github.repository("acme/app")
        async with session.get(github.env()["GH_API_URL"] + "/repos/acme/app") as response:
            assert (await response.json())["url"] == f"{github.origin}/api/v3/repos/acme/app"
            assert "x-ratelimit-limit" not in response.headers
        async with session.get(f"{github.origin}/repos/acme/app") as response:
            assert response.status == 404
        assert github.requests[0].path == "/repos/acme/app"
