"""Whether CI has started on a commit, judged by what it normally runs."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.verdict.housekeeping import is_bookkeeping, is_chore

COMMITS_COMPARED = 10

# GitHub starts none of these for `[skip ci]`, nor the first for a conflict. It does start the others.
_CODE_EVENTS = ("pull_request", "push", "merge_group")


class Workflow(NamedTuple):
    id: int
    name: str
    event: str


@dataclass(frozen=True, slots=True)
class UsualCi:
    on_peers: Sequence[Collection[Workflow]] = ()  # of other heads, or other queue commits; newest first
    on_pushes: Collection[Workflow] = ()
    checks_on_base: Collection[str] = ()  # of other CI systems


def has_started(workflows: Iterable[Workflow]) -> bool:
    """If so, GitHub has seen the push, and a workflow that stays away was left out by its own filters."""
    return any(one.event in _CODE_EVENTS and not is_bookkeeping(one.name) for one in workflows)


def not_started(
    workflows: Collection[Workflow], checks: Collection[str], usual: UsualCi, *, has_waited: bool
) -> list[str]:
    """The names of what to wait for. `has_waited` says that CI has had time to start."""
    here = {one.id for one in workflows}
    if peers := list(filter(None, map(_testing, usual.on_peers)))[:COMMITS_COMPARED]:
        return _missing_among_peers(here, has_started(workflows), peers, has_waited)
    pushed = _testing(usual.on_pushes)
    on_base = {name for name in usual.checks_on_base if not (is_bookkeeping(name) or is_chore(name))}
    if has_started(workflows) or here & pushed.keys() or on_base & set(checks):
        return []
    # What runs on a branch need not run on pull requests, so in the end any other CI will do.
    others = [name for name in (*checks, *(one.name for one in workflows)) if not is_bookkeeping(name)]
    return [] if has_waited and others else sorted({*pushed.values(), *on_base})


def _missing_among_peers(
    here: set[int], is_started: bool, peers: Sequence[dict[int, str]], has_waited: bool
) -> list[str]:
    names = {id: name for peer in reversed(peers) for id, name in peer.items()}
    counts = Counter(id for peer in peers for id in peer)
    if is_started or here & counts.keys():
        wanted = [] if has_waited else [id for id in counts if counts[id] == len(peers)]
    else:
        most = max(counts.values())
        wanted = [id for id in counts if counts[id] == most]
    return sorted(names[id] for id in wanted if id not in here)


def _testing(workflows: Collection[Workflow]) -> dict[int, str]:
    """`pull_request_target` workflows count only where there are no others."""
    testing = [one for one in workflows if not (is_bookkeeping(one.name) or is_chore(one.name))]
    return {one.id: one.name for one in [one for one in testing if one.event in _CODE_EVENTS] or testing}
