"""Pull requests, and the issues and comments that go with them."""

from urllib.parse import quote

from bot.sandbox.records import Comment, Issue, PullState, RepoState
from bot.sandbox.shapes import accounts, code
from bot.sandbox.shapes.accounts import identity, links, timestamp, user
from bot.sandbox.state import Commit, Json, Reaction, id_of

REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")


def _association(repo: RepoState, login: str) -> str:
    # Private members of an organisation show as contributors, so this is no guide to permission.
    return "CONTRIBUTOR" if login in repo.collaborators else "NONE"


def _reaction_counts(url: str, given: list[str]) -> Json:
    return {
        "url": f"{url}/reactions",
        "total_count": len(given),
        **{each: given.count(each) for each in REACTIONS},
    }


def _side(repo: RepoState, branch: str, commit: Commit) -> Json:
    return {
        "label": f"{repo.owner}:{branch}",
        "ref": branch,
        "sha": commit.sha,
        "user": user(repo.github, repo.owner),
        "repo": accounts.repository(repo),
    }


def _shared_with_issue(pull: PullState | Issue) -> Json:
    return {
        "number": pull.number,
        "title": pull.title,
        "body": pull.body,
        "state": pull.state,
        "draft": isinstance(pull, PullState) and pull.draft,
        "locked": isinstance(pull, PullState) and pull.locked,
        "active_lock_reason": None,
        "user": user(pull.repo.github, pull.author),
        "author_association": _association(pull.repo, pull.author),
        "labels": [label(pull.repo, name) for name in pull.labels],
        "assignee": None,
        "assignees": [],
        "milestone": None,
        "html_url": pull.html_url,
        "comments_url": f"{pull.repo.url}/issues/{pull.number}/comments",
        "created_at": timestamp(pull.created_at),
        "updated_at": timestamp(pull.updated_at),
        "closed_at": timestamp(pull.closed_at),
    }


def _pull_links(pull: PullState) -> Json:
    return {
        "url": f"{pull.repo.url}/pulls/{pull.number}",
        "html_url": pull.html_url,
        "diff_url": f"{pull.html_url}.diff",
        "patch_url": f"{pull.html_url}.patch",
        "merged_at": timestamp(pull.closed_at) if pull.merge_commit else None,
    }


def label(repo: RepoState, name: str) -> Json:
    return {
        **identity("Label", id_of(name)),
        "name": name,
        "url": f"{repo.url}/labels/{quote(name)}",
        "color": "ededed",
        "default": False,
        "description": "",
        "archived_at": None,
        "archived_by": None,
    }


def _stack(pull: PullState) -> Json:
    lowest = pull.stack[0]
    return {
        "id": lowest.id,
        "number": lowest.number,
        "size": len(pull.stack),
        "position": pull.stack.index(pull) + 1,
        "base": {"ref": lowest.base, "sha": lowest.base_commit.sha},
    }


def listed_pull(pull: PullState) -> Json:
    url = f"{pull.repo.url}/pulls/{pull.number}"
    shape = {
        **identity("PullRequest", pull.id),
        **_shared_with_issue(pull),
        **_pull_links(pull),
        **links(url, "commits review_comment review_comments statuses"),
        "issue_url": f"{pull.repo.url}/issues/{pull.number}",
        "head": _side(pull.head_repo, pull.branch, pull.head),
        "base": _side(pull.repo, pull.base, pull.base_commit),
        "merge_commit_sha": pull.merge_commit.sha if pull.merge_commit else None,
        "auto_merge": None,
        "requested_reviewers": [],
        "requested_teams": [],
        **({"stack": _stack(pull)} if pull.stack else {}),
    }
    linked = ("comments", "commits", "html", "issue", "review_comment", "review_comments", "statuses")
    return {
        **shape,
        "_links": {"self": {"href": url}, **{name: {"href": shape[f"{name}_url"]} for name in linked}},
    }


def changed_files(pull: PullState) -> list[Json]:
    if pull.listed_files is not None:
        return pull.listed_files
    return code.changed_files(pull.repo, pull.head.merge_base(pull.base_commit), pull.head)


def pull(pull: PullState) -> Json:
    return {
        **listed_pull(pull),
        "merged": pull.merge_commit is not None,
        "merged_by": None,
        "mergeable": None,
        "mergeable_state": "unknown",
        "maintainer_can_modify": False,
        "comments": len(pull.comments),
        "changed_files": len(changed_files(pull)),
        "commits": len(code.commits_between(pull.head.merge_base(pull.base_commit), pull.head)),
        **dict.fromkeys(["additions", "deletions", "review_comments"], 0),
    }


def issue(issue: Issue | PullState) -> Json:
    """A pull request is an issue too."""
    url = f"{issue.repo.url}/issues/{issue.number}"
    own: Json = (
        {"pull_request": _pull_links(issue), "comments": len(issue.comments)}
        if isinstance(issue, PullState)
        else {"state_reason": issue.state_reason, "comments": 0}
    )
    return {
        **identity("Issue", id_of(url)),
        **_shared_with_issue(issue),
        **links(url, "events labels"),
        "url": url,
        "repository_url": issue.repo.url,
        "reactions": _reaction_counts(url, []),
        **own,
    }


def comment(comment: Comment) -> Json:
    repo, github = comment.pull.repo, comment.pull.github
    url = f"{repo.url}/issues/comments/{comment.id}"
    slug = comment.user.removesuffix("[bot]")
    return {
        **identity("IssueComment", comment.id),
        "body": comment.body,
        "user": user(github, comment.user),
        "author_association": _association(repo, comment.user),
        "performed_via_github_app": accounts.app(github, github.app_named(slug))
        if slug != comment.user
        else None,
        "reactions": _reaction_counts(url, comment.reactions),
        "url": url,
        "html_url": f"{comment.pull.html_url}#issuecomment-{comment.id}",
        "issue_url": f"{repo.url}/issues/{comment.pull.number}",
        "created_at": timestamp(comment.created_at),
        "updated_at": timestamp(comment.updated_at),
    }


def reaction(repo: RepoState, reaction: Reaction) -> Json:
    return {
        **identity("Reaction", reaction.id),
        "user": user(repo.github, reaction.user),
        "content": reaction.content,
        "created_at": timestamp(reaction.created_at),
    }
