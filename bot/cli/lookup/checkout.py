"""What git knows of the working folder."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

# The order in which `gh` takes them to be the repository that pull requests go to.
_PREFERRED = ("upstream", "github", "origin")
_URL = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://)?(?:[^/]*@)?(?P<host>[\w.-]+)(?(scheme)(?P<port>:\d+)?/|:/?)"
    r"(?P<repo>[\w.-]+/[\w.-]+?)(?:\.git)?/*",
    re.IGNORECASE,
)


class Remote(NamedTuple):
    site: str  # such as https://github.com
    repo: str

    @property
    def owner(self) -> str:
        return self.repo.partition("/")[0]


@dataclass(frozen=True, slots=True)
class Checkout:
    remotes: tuple[Remote, ...] = ()  # the likeliest home of its pull requests first
    sha: str = ""
    branch: str = ""  # empty when HEAD is detached
    pushed_to: tuple[Remote, ...] = ()  # where a branch of that name would be
    tracked: tuple[Remote, str] | None = None  # with the ref that it follows there
    folder: Path | None = None
    default: Remote | None = None  # chosen with `gh repo set-default`

    def is_behind(self, sha: str) -> bool:
        return output_of("git", "merge-base", "HEAD", sha, folder=self.folder) == self.sha


def read_checkout(folder: Path | None = None) -> Checkout | None:
    def git(*arguments: str) -> str:
        return output_of("git", *arguments, folder=folder)

    if not git("rev-parse", "--git-dir"):
        return None
    urls = {name: git("remote", "get-url", "--", name) for name in git("remote").splitlines()}
    branch = git("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")

    def remote(name_or_url: str) -> Remote | None:
        # `insteadOf` may have turned the address into a mirror's.
        return _remote(urls.get(name_or_url, name_or_url)) or _remote(
            git("config", f"remote.{name_or_url}.url")
        )

    def remotes(*names: str) -> tuple[Remote, ...]:
        return tuple(dict.fromkeys(filter(None, map(remote, filter(None, names)))))

    # "base" means the remote itself. Anything else names a repository on its host, such as its parent.
    resolved = {name: value for name in urls if (value := git("config", f"remote.{name}.gh-resolved"))}
    chosen = [name for name, value in resolved.items() if value == "base"]
    defaults = (
        found if value == "base" else found._replace(repo="/".join(value.split("/")[-2:]))
        for name, value in resolved.items()
        for found in remotes(name)
    )
    follows, ref = git("config", f"branch.{branch}.remote"), git("config", f"branch.{branch}.merge")
    pushes = git("config", f"branch.{branch}.pushRemote") or git("config", "remote.pushDefault")
    is_namesake = ref == f"refs/heads/{branch}"
    own = [name for name in urls if name not in ("upstream", *chosen)]
    return Checkout(
        remotes=remotes(*chosen, *(name for name in _PREFERRED if name in urls), *urls),
        sha=git("rev-parse", "--quiet", "--verify", "HEAD"),
        branch=branch,
        pushed_to=remotes(pushes, follows * is_namesake)
        or remotes(*sorted(own, key="origin".__ne__))
        or remotes(*urls),
        tracked=next(((found, ref) for found in remotes(follows)), None),
        folder=folder,
        default=next(defaults, None),
    )


def output_of(*command: str, folder: Path | None = None, env: dict[str, str] | None = None) -> str:
    """Empty if the program fails or is not installed."""
    try:
        done = subprocess.run(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else ""


def _remote(url: str) -> Remote | None:
    if (found := _URL.fullmatch(url)) is None or found["host"].startswith("-"):
        return None
    scheme, host = (found["scheme"] or "ssh").lower(), found["host"].lower()
    if scheme in ("http", "https"):
        return Remote(f"{scheme}://{host.removeprefix('www.')}{found['port'] or ''}", found["repo"])
    # The name may be an alias, as for a second account.
    real = None if host == "github.com" else re.search(r"(?m)^hostname (\S+)", output_of("ssh", "-G", host))
    return Remote(
        f"https://{(real[1] if real else host).replace('ssh.github.com', 'github.com')}", found["repo"]
    )
