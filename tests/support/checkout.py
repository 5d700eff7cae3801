"""A real git checkout, and a stand-in for `gh` that knows some hosts."""

import os
import subprocess


def git(folder, *arguments):
    identity = ["-c", "user.name=Author", "-c", "user.email=author@example.com"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


def checkout(folder, branch, **remotes):
    folder.mkdir(exist_ok=True)
    git(folder, "init", "-q", "-b", branch)
    git(folder, "commit", "-q", "--allow-empty", "-m", "Begin")
    for name, url in remotes.items():
        git(folder, "remote", "add", name, url)
    return folder


def environment(home, **logins):
    """Variables that keep a test from the user's cache and logins. `logins` are tokens by host."""
    (home / "bin").mkdir(exist_ok=True)
    cases = "".join(f"{host}) echo {token};; " for host, token in logins.items())
    (home / "bin/gh").write_text(f'#!/bin/sh\ncase "$4" in {cases}*) echo "$GH_ENTERPRISE_TOKEN";; esac\n')
    (home / "bin/gh").chmod(0o755)
    path = f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache"), "PATH": path}
