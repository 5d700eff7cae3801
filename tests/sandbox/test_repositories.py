import base64
from datetime import timedelta

import pytest


def numbers(answer):
    return [pull["number"] for pull in answer.json]


async def test_a_forks_pull_request_is_found_only_by_its_head_label(repo, api):
    await repo.open_pull()
    pr = await repo.open_pull(author="outsider", fork=True, branch="main")
    run = await pr.start_run()
    assert (await api(f"GET actions/runs/{run.id}")).json["pull_requests"] == []
    assert numbers(await api(f"GET commits/{pr.head.sha}/pulls")) == []
    assert numbers(await api("GET pulls?head=outsider:main")) == [2]
    assert numbers(await api("GET pulls?head=main")) == [2, 1]
    assert repo.head is not pr.head


async def test_a_run_can_list_another_repositorys_pull_request(repo, api):
    run = await (await repo.open_pull()).start_run()
    repo.lists_foreign_pulls = True
    listed = (await api(f"GET actions/runs/{run.id}")).json["pull_requests"]
    assert [pull["base"]["repo"]["id"] == repo.id for pull in listed] == [False, True]


async def test_an_old_run_shows_the_present_head_until_the_pull_request_closes(repo, api):
    pr = await repo.open_pull()
    run = await pr.start_run()
    await pr.push()
    shown = (await api(f"GET actions/runs/{run.id}")).json
    assert shown["pull_requests"][0]["head"]["sha"] == pr.head.sha != shown["head_sha"]
    await pr.close()
    assert (await api(f"GET actions/runs/{run.id}")).json["pull_requests"] == []
    assert numbers(await api("GET pulls")) == []
    assert numbers(await api("GET pulls?state=closed")) == [1]


async def test_the_merge_queue_and_tags_name_the_pull_request_only_in_the_branch(repo, api):
    pr = await repo.open_pull()
    queued = (await api(f"GET actions/runs/{(await pr.enqueue()).id}")).json
    assert queued["head_branch"] == f"gh-readonly-queue/main/pr-1-{repo.head.sha}"
    assert (queued["event"], queued["pull_requests"]) == ("merge_group", [])
    run = await pr.start_run(event="push", branch="ciflow/trunk/1")
    tagged = (await api(f"GET actions/runs/{run.id}")).json
    assert (tagged["head_sha"], tagged["pull_requests"]) == (pr.head.sha, [])


async def test_pages_link_by_repository_id(github, repo, api):
    for _ in range(101):
        await repo.open_pull()
    assert len((await api("GET pulls")).json) == 30
    first = await api("GET pulls?per_page=500")
    following = str(first.links["next"]["url"])
    assert following.startswith(f"{github.api_url}/repositories/{repo.id}/pulls?")
    second = await api(f"GET {following}")
    assert numbers(first) + numbers(second) == list(range(101, 0, -1))
    assert "next" not in second.links


async def test_a_renamed_repository_redirects_and_a_deleted_one_is_gone(repo, api):
    pr = await repo.open_pull()
    await repo.rename("new")
    assert (await api("GET /repos/acme/app")).status == 301
    assert (await api("GET /repos/ACME/app", follow=True)).json["full_name"] == "acme/new"
    await api("POST /repos/acme/app/issues/1/comments", {"body": "Hello"}, follow=True)
    assert len(pr.comments) == 1
    await repo.delete()
    for path in ("/repos/acme/app", "/repos/acme/new", f"/repositories/{repo.id}"):
        assert (await api(f"GET {path}")).status == 404


async def test_contents_come_from_the_default_branch_unless_a_ref_is_given(repo, api):
    await repo.commit({".github/a.yml": "old", ".github/workflows/ci.yml": "", "big": b"x" * 2**21})
    pr = await repo.open_pull(fork=True, files={".github/a.yml": "new"})
    assert base64.b64decode((await api("GET contents/.github/a.yml")).json["content"]) == b"old"
    raw = {"Accept": "application/vnd.github.raw+json"}
    assert (await api(f"GET contents/.github/a.yml?ref={pr.head.sha}", headers=raw)).content == b"new"
    listing = (await api("GET contents/.github")).json
    assert [(entry["name"], entry["type"]) for entry in listing] == [("a.yml", "file"), ("workflows", "dir")]
    assert (await api("GET contents/big")).json["encoding"] == "none"
    assert (await api("GET contents/.git")).status == 404


async def test_history_comparison_and_rebase(repo, api):
    fork_point = await repo.commit({"old": "1"}, ago=timedelta(days=2))
    pr = await repo.open_pull(files={"old": None, "new": "2"})
    await repo.commit({"later": "3"})
    until = (fork_point.date + timedelta(days=1)).strftime("%Y-%m-%dT%H:%M:%SZ")
    assert (await api(f"GET commits?sha=main&until={until}")).json[0]["sha"] == fork_point.sha
    compared = (await api(f"GET compare/main...{pr.head.sha}")).json
    assert (compared["status"], compared["merge_base_commit"]["sha"]) == ("diverged", fork_point.sha)
    await pr.push(rebase=True)
    assert (await api(f"GET compare/main...{pr.head.sha}")).json["status"] == "ahead"
    files = (await api("GET pulls/1/files")).json
    assert {file["filename"]: file["status"] for file in files} == {"new": "added", "old": "removed"}
    merged = await pr.merge()
    assert set(repo.head.files) == {"new", "later"}
    assert numbers(await api(f"GET commits/{merged.sha}/pulls")) == [1]


@pytest.mark.parametrize(
    ("role", "private", "permission"),
    [("maintain", False, "write"), ("triage", False, "read"), (None, False, "read"), (None, True, "none")],
)
async def test_roles_map_to_permissions(repo, api, role, private, permission):
    repo.private = private
    repo.collaborators = {"visitor": role} if role else {}
    assert (await api("GET collaborators/visitor/permission")).json["permission"] == permission


async def test_comments_keep_their_edits_and_reactions(repo, api):
    pr = await repo.open_pull()
    url = (await api("POST issues/1/comments", {"body": "one"})).json["url"]
    await api(f"PATCH {url}", {"body": "two"})
    assert [(await api(f"POST {url}/reactions", {"content": "eyes"})).status for _ in range(2)] == [201, 200]
    [comment] = pr.comments
    assert (comment.user, comment.body, comment.edits) == ("whyred[bot]", "two", ["one"])
    assert comment.reactions == ["eyes"]
    await pr.delete_comment(comment)
    assert (await api(f"PATCH {url}", {"body": "three"})).status == 404


async def test_comments_are_refused_when_too_long_locked_or_archived(repo, api):
    pr = await repo.open_pull()
    post = "POST issues/1/comments"
    assert (await api(post, {"body": "x" * 65536})).status == 201
    assert (await api(post, {"body": "x" * 65537})).status == 422
    assert (await api(post, {"body": " "})).status == 422
    assert (await api(post, data="{")).refusal == (400, "Problems parsing JSON")
    await pr.lock()
    assert (await api(post, {"body": "x"})).refusal == (
        403,
        "Unable to create comment because issue is locked.",
    )
    await repo.archive()
    assert (await api(post, {"body": "x"})).refusal == (403, "Repository was archived so is read-only.")
    assert len(pr.comments) == 1
