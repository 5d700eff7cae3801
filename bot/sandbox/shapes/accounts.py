"""Users, Apps, installations and repositories."""

from datetime import datetime
from urllib.parse import quote

from bot.sandbox.records import RepoState, Site
from bot.sandbox.state import App, Installation, Json, id_of

LONG_AGO = {"created_at": "2020-01-01T00:00:00Z", "updated_at": "2020-01-01T00:00:00Z"}

# Links that GitHub's description requires. The sandbox does not serve most of them.
_USER_LINKS = "events followers following gists organizations received_events repos starred subscriptions"
_REPOSITORY_LINKS = """
    archive assignees blobs branches collaborators comments commits compare contents contributors
    deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events
    issues keys labels languages merges milestones notifications pulls releases stargazers statuses
    subscribers subscription tags teams trees
"""
_REPOSITORY_COUNTS = """
    forks forks_count network_count open_issues open_issues_count size stargazers_count
    subscribers_count watchers watchers_count
"""
_REPOSITORY_FEATURES = "has_discussions has_downloads has_issues has_pages has_projects has_wiki"


def timestamp(moment: datetime | None) -> str | None:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ") if moment else None


def identity(kind: str, number: int) -> Json:
    return {"id": number, "node_id": f"{kind}_{number}"}


def links(url: str, names: str) -> Json:
    return {f"{name}_url": f"{url}/{name}" for name in names.split()}


def user(github: Site, login: str) -> Json:
    url, html_url = f"{github.api_url}/users/{quote(login)}", f"{github.web_url}/{quote(login)}"
    return {
        "login": login,
        **identity("User", id_of(login)),
        "type": "Bot"
        if login.endswith("[bot]")
        else "Organization"
        if login in github.organizations
        else "User",
        "site_admin": False,
        "url": url,
        "html_url": html_url,
        "avatar_url": f"{html_url}.png",
        "gravatar_id": "",
        **links(url, _USER_LINKS),
    }


def profile(github: Site, login: str) -> Json:
    return {
        **user(github, login),
        **dict.fromkeys(["name", "company", "blog", "location", "email", "hireable", "bio"]),
        **dict.fromkeys(["public_repos", "public_gists", "followers", "following"], 0),
        **LONG_AGO,
    }


def app(github: Site, app: App) -> Json:
    return {
        **identity("App", app.id),
        "slug": app.slug,
        "client_id": app.client_id,
        "name": app.name,
        "description": "",
        "owner": user(github, "maintainer"),
        "external_url": "https://example.com",
        "html_url": f"{github.origin}/apps/{app.slug}",
        "permissions": app.permissions,
        "events": app.events,
        **LONG_AGO,
    }


def installation(github: Site, installation: Installation) -> Json:
    account = user(github, installation.owner)
    return {
        "id": installation.id,
        "app_id": github.app.id,
        "app_slug": github.app.slug,
        "account": account,
        "target_id": account["id"],
        "target_type": account["type"],
        "repository_selection": "selected",
        "permissions": installation.permissions,
        "events": github.app.events,
        "single_file_name": None,
        "suspended_by": user(github, "maintainer") if installation.suspended else None,
        "suspended_at": LONG_AGO["updated_at"] if installation.suspended else None,
        "access_tokens_url": f"{github.api_url}/app/installations/{installation.id}/access_tokens",
        "repositories_url": f"{github.api_url}/installation/repositories",
        "html_url": f"{github.web_url}/settings/installations/{installation.id}",
        **LONG_AGO,
    }


def repository_name(repo: RepoState) -> Json:
    return {
        **identity("Repository", repo.id),
        "name": repo.name,
        "full_name": repo.full_name,
        "private": repo.private,
    }


def minimal_repository(repo: RepoState) -> Json:
    """As inside a workflow run: with no default branch, for one."""
    return {
        **repository_name(repo),
        "owner": user(repo.github, repo.owner),
        "description": None,
        "fork": repo.parent is not None,
        "url": repo.url,
        "html_url": repo.html_url,
        **links(repo.url, _REPOSITORY_LINKS),
    }


def repository(repo: RepoState) -> Json:
    return {
        **minimal_repository(repo),
        "default_branch": repo.default_branch,
        "archived": repo.archived,
        "disabled": False,
        "visibility": "private" if repo.private else "public",
        "topics": [],
        "pushed_at": timestamp(repo.head.date),
        **dict.fromkeys(["clone_url", "git_url", "ssh_url", "svn_url"], f"{repo.html_url}.git"),
        **dict.fromkeys(["homepage", "language", "license", "mirror_url"]),
        **dict.fromkeys(_REPOSITORY_COUNTS.split(), 0),
        **dict.fromkeys(_REPOSITORY_FEATURES.split(), False),
        **LONG_AGO,
    }
