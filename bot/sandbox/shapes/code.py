"""Commits, comparisons, files and pushes."""

import base64
import hashlib
from difflib import unified_diff
from itertools import takewhile
from urllib.parse import quote

from bot.sandbox.records import RepoState
from bot.sandbox.shapes.accounts import identity, timestamp, user
from bot.sandbox.state import Commit, Json, Status

_MAX_BASE64_BYTES = 1024 * 1024
_MAX_PATCH_LINES = 3000


def _person(commit: Commit) -> Json:
    return {"name": commit.author, "email": f"{commit.author}@example.com"}


def _blob_sha(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


def commits_between(ancestor: Commit, head: Commit) -> list[Commit]:
    return list(takewhile(lambda each: each is not ancestor, head.history()))[::-1]


def simple_commit(commit: Commit) -> Json:
    return {
        "id": commit.sha,
        "tree_id": commit.sha[::-1],
        "message": commit.message,
        "timestamp": timestamp(commit.date),
        "author": _person(commit),
        "committer": _person(commit),
    }


def _commit_links(repo: RepoState, commit: Commit) -> Json:
    sha = commit.sha
    return {"sha": sha, "url": f"{repo.url}/commits/{sha}", "html_url": f"{repo.html_url}/commit/{sha}"}


def commit(repo: RepoState, commit: Commit) -> Json:
    url = f"{repo.url}/commits/{commit.sha}"
    signature = {**_person(commit), "date": timestamp(commit.date)}
    parent = commit.parent
    return {
        **_commit_links(repo, commit),
        "node_id": f"Commit_{commit.sha}",
        "comments_url": f"{url}/comments",
        "author": user(repo.github, commit.author),
        "committer": user(repo.github, commit.author),
        "parents": [_commit_links(repo, parent)] if parent else [],
        "commit": {
            "url": f"{repo.url}/git/commits/{commit.sha}",
            "message": commit.message,
            "author": signature,
            "committer": signature,
            "comment_count": 0,
            "tree": {"sha": commit.sha[::-1], "url": f"{repo.url}/git/trees/{commit.sha[::-1]}"},
        },
    }


def changed_files(repo: RepoState, older: Commit, head: Commit) -> list[Json]:
    """A file that moved with the same content is one entry."""
    changes = head.changes_since(older)
    removed = {older.files[path]: path for path, status in changes.items() if status == "removed"}
    moved = {
        path: removed.pop(head.files[path])
        for path, status in changes.items()
        if status == "added" and head.files[path] in removed
    }
    return [
        _changed_file(repo, head, path, "renamed", head.files[path]) | {"previous_filename": moved[path]}
        if path in moved
        else _changed_file(repo, head, path, status, older.files.get(path, b""))
        for path, status in changes.items()
        if path not in moved.values()
    ]


def _changed_file(repo: RepoState, head: Commit, path: str, status: str, before: bytes) -> Json:
    content = head.files.get(path, b"")
    is_binary = b"\0" in before + content
    versions = (each.decode(errors="replace").splitlines() for each in (before, content))
    lines = [] if is_binary else list(unified_diff(next(versions), next(versions), lineterm=""))[2:]
    added, deleted = (sum(line.startswith(sign) for line in lines) for sign in "+-")
    return {
        **({"patch": "\n".join(lines)} if 0 < len(lines) <= _MAX_PATCH_LINES else {}),
        "filename": path,
        "status": status,
        "sha": _blob_sha(content),
        "additions": added,
        "deletions": deleted,
        "changes": added + deleted,
        "blob_url": f"{repo.html_url}/blob/{head.sha}/{quote(path)}",
        "raw_url": f"{repo.html_url}/raw/{head.sha}/{quote(path)}",
        "contents_url": f"{repo.url}/contents/{quote(path)}?ref={head.sha}",
    }


def comparison(repo: RepoState, base: Commit, head: Commit) -> Json:
    merge_base = head.merge_base(base)
    ahead, behind = commits_between(merge_base, head), commits_between(merge_base, base)
    html_url = f"{repo.html_url}/compare/{base.sha}...{head.sha}"
    return {
        "url": f"{repo.url}/compare/{base.sha}...{head.sha}",
        "html_url": html_url,
        "permalink_url": html_url,
        "diff_url": f"{html_url}.diff",
        "patch_url": f"{html_url}.patch",
        "base_commit": commit(repo, base),
        "merge_base_commit": commit(repo, merge_base),
        "status": ("diverged" if behind else "ahead") if ahead else ("behind" if behind else "identical"),
        "ahead_by": len(ahead),
        "behind_by": len(behind),
        "total_commits": len(ahead),
        "commits": [commit(repo, each) for each in ahead[-250:]],
        "files": changed_files(repo, merge_base, head)[:300],
    }


def directory_entry(repo: RepoState, commit: Commit, path: str) -> Json:
    content = commit.files.get(path, b"")
    url = f"{repo.url}/contents/{quote(path)}?ref={commit.sha}"
    git_url = f"{repo.url}/git/blobs/{_blob_sha(content)}"
    html_url = f"{repo.html_url}/blob/{commit.sha}/{quote(path)}"
    return {
        "type": "file" if path in commit.files else "dir",
        "name": path.rpartition("/")[2],
        "path": path,
        "sha": _blob_sha(content),
        "size": len(content),
        "url": url,
        "git_url": git_url,
        "html_url": html_url,
        "download_url": None,
        "_links": {"self": url, "git": git_url, "html": html_url},
    }


def file(repo: RepoState, commit: Commit, path: str) -> Json:
    entry, content = directory_entry(repo, commit, path), commit.files[path]
    if len(content) > _MAX_BASE64_BYTES:
        return {**entry, "encoding": "none", "content": ""}
    return {**entry, "encoding": "base64", "content": base64.encodebytes(content).decode()}


def tree(repo: RepoState, commit: Commit) -> Json:
    entries = [
        {"path": path, "mode": "100644", "type": "blob", "sha": _blob_sha(content)}
        for path, content in sorted(commit.files.items())
    ]
    most = repo.most_files_a_tree
    return {"sha": commit.sha[::-1], "tree": entries[:most], "truncated": len(entries) > most}


def branch(repo: RepoState, name: str) -> Json:
    required = repo.required_by_protection if name == repo.default_branch else []
    url = f"{repo.url}/branches/{quote(name)}"
    checks = {
        "enforcement_level": "non_admins" if required else "off",
        "contexts": required,
        "checks": [{"context": context, "app_id": None} for context in required],
    }
    return {
        "name": name,
        "commit": commit(repo, repo.branches[name]),
        "_links": {"self": url, "html": f"{repo.html_url}/tree/{quote(name)}"},
        "protected": bool(required),
        "protection": {"enabled": bool(required), "required_status_checks": checks},
        "protection_url": f"{url}/protection",
    }


def push(repo: RepoState, branch: str, before: Commit | None, after: Commit) -> Json:
    changes = after.changes_since(after.parent)
    pushed = {
        **simple_commit(after),
        "distinct": True,
        "url": f"{repo.html_url}/commit/{after.sha}",
        **{
            kind: [path for path, status in changes.items() if status == kind]
            for kind in ("added", "modified", "removed")
        },
    }
    return {
        "ref": f"refs/heads/{branch}",
        "before": before.sha if before else "0" * 40,
        "after": after.sha,
        "created": before is None,
        "deleted": False,
        "forced": before not in (None, after.parent),
        "base_ref": None,
        "compare": f"{repo.html_url}/compare/{after.sha}",
        "commits": [pushed],
        "head_commit": pushed,
        "pusher": _person(after),
    }


def status(repo: RepoState, sha: str, status: Status) -> Json:
    return {
        **identity("Status", status.id),
        "context": status.context,
        "state": status.state,
        "description": status.description,
        "target_url": status.target_url,
        "avatar_url": None,
        "url": f"{repo.url}/statuses/{sha}",
        "created_at": timestamp(status.created_at),
        "updated_at": timestamp(status.created_at),
    }


def status_event(repo: RepoState, head: Commit, reported: Status) -> Json:
    shape = commit(repo, head)
    shape["commit"]["verification"] = {
        "verified": False,
        "reason": "unsigned",
        **dict.fromkeys(["signature", "payload", "verified_at"]),
    }
    containing = [
        {"name": name, "commit": {"sha": tip.sha, "url": f"{repo.url}/commits/{tip.sha}"}, "protected": False}
        for name, tip in repo.branches.items()
        if head in tip.history()
    ]
    about = {"sha": head.sha, "name": repo.full_name, "commit": shape, "branches": containing[:10]}
    return status(repo, head.sha, reported) | about
