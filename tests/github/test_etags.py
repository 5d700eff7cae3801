import os

import pytest

from bot.github.auth import GitHubApp, InstallationToken
from bot.github.client import Client, PlainToken, open_session
from bot.github.errors import NotFound
from bot.github.etags import Answer, ETagCache, Key, Limit
from bot.github.repository import RepositoryApi
from tests.support.quota import requests_of


@pytest.fixture
async def api_of(github):
    """Clients that share one cache, as a process's do."""
    etags = ETagCache()
    async with open_session() as session:
        app = GitHubApp(session, github.api_url, github.app.id, github.env()["GH_PRIVATE_KEY"])

        def api_of(repo, *, installation=None, token=None):
            who = (
                PlainToken(token) if token else InstallationToken(app, (installation or repo.installation).id)
            )
            return RepositoryApi(Client(session, github.api_url, who, etags=etags), repo.full_name)

        yield api_of


def statuses(github):
    found = [request.status for request in requests_of(github)]
    github.requests.clear()
    return found


async def test_an_unchanged_answer_is_free_and_a_changed_one_is_seen(github, repo, api_of):
    pr = await repo.open_pull()
    first, second = await api_of(repo).pull(pr.number), await api_of(repo).pull(pr.number)
    await pr.push()
    third = await api_of(repo).pull(pr.number)

    assert first == second
    assert third.head.sha == pr.head.sha != first.head.sha
    assert statuses(github) == [200, 304, 200]


async def test_a_caller_cannot_change_what_is_kept(repo, api_of):
    api = api_of(repo)
    for _ in range(3):
        assert (await api.client.getitem(api.root)).pop("full_name") == "acme/app"


@pytest.mark.parametrize(
    ("before", "expected"), [(100, [200, 200]), (101, [304, 200]), (200, [304, 200, 200])]
)
async def test_a_change_on_a_later_page_alone_is_seen(github, repo, api_of, before, expected):
    pr = await repo.open_pull()
    for number in range(before):
        await pr.say(f"Comment {number}")
    await api_of(repo).comments(pr.number)
    github.requests.clear()
    await pr.say("The last word")

    found = await api_of(repo).comments(pr.number)

    assert (len(found), found[-1].body) == (before + 1, "The last word")
    assert statuses(github) == expected


async def test_a_job_behind_a_full_page_is_seen(repo, api_of):
    run = await repo.start_run(jobs=[f"test {number}" for number in range(100)])
    await api_of(repo).jobs_of_all_attempts(run.id)
    await run.finish_job("deploy", "failure")

    assert (await api_of(repo).jobs_of_all_attempts(run.id))[-1].name == "deploy"


async def test_a_new_token_starts_afresh(github, repo, api_of):
    await api_of(repo).describe()
    github.expire_tokens()
    await api_of(repo).describe()
    await api_of(repo).describe()

    asked = [(request.status, "If-None-Match" in request.headers) for request in requests_of(github)]
    assert asked == [(200, False), (401, True), (200, False), (304, True)]


async def test_nobody_is_given_the_answer_or_the_etag_of_another(github, api_of):
    secret, other = github.repository("acme/secret", private=True), github.repository("other/app")
    secret.collaborators["insider"] = "read"
    await api_of(secret).describe()
    await api_of(secret, token=github.personal_token("insider")).describe()

    for stranger in ({"installation": other.installation}, {"token": github.personal_token("stranger")}):
        with pytest.raises(NotFound):
            await api_of(secret, **stranger).describe()
    assert not [request for request in github.requests if "If-None-Match" in request.headers]


async def test_what_may_no_longer_be_read_is_not_served_from_the_cache(repo, api_of):
    await api_of(repo).describe()
    repo.installation.repositories.clear()

    with pytest.raises(NotFound):
        await api_of(repo).describe()


def kept_of(cache, sizes_by_installation):
    """Stores answers of these sizes in turn, and says which are left."""
    stored = [
        (installation, Key("token", f"/{number}", None), Answer("etag", (), os.urandom(size)))
        for installation, sizes in sizes_by_installation.items()
        for number, size in enumerate(sizes)
    ]
    for one in stored:
        cache.put(*one)
    return [f"{installation}{key.url}" for installation, key, _ in stored if cache.get(installation, key)]


@pytest.mark.parametrize(
    ("sizes", "left"),
    [
        pytest.param({1: [1] * 6}, ["1/2", "1/3", "1/4", "1/5"], id="entries of one"),
        pytest.param({1: [500] * 3}, ["1/1", "1/2"], id="bytes of one"),
        pytest.param({1: [1, 1001]}, ["1/0"], id="an answer that is too large"),
        pytest.param({1: [1], 2: [500] * 9}, ["1/0", "2/7", "2/8"], id="a busy one spares the others"),
        pytest.param({n: [1] for n in range(5)}, ["2/0", "3/0", "4/0"], id="installations"),
        pytest.param({n: [500, 500] for n in range(3)}, ["1/0", "1/1", "2/0", "2/1"], id="bytes of all"),
    ],
)
def test_the_cache_is_bounded(sizes, left):
    assert kept_of(ETagCache(Limit(4, 1000), Limit(3, 2400)), sizes) == left
