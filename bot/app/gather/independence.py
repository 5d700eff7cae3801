"""Leaves out of a failure's history the runs that held this change: a stack, or a merge that was reverted."""

from dataclasses import replace

from bot.app.gather.change import fetch_comparison
from bot.app.gather.head import Head
from bot.github.errors import Refused
from bot.verdict.change import Change
from bot.verdict.facts import History, Sighting
from bot.verdict.witnesses import WIDESPREAD_AUTHORS, could_matter

COMMITS_COMPARED = 12  # for one failure, in each kind of sighting


async def independent(history: History, head: Head, change: Change | None) -> History:
    """GitHub is asked only where the answer matters. Raises `Unavailable` if it will not say."""
    if change is None or head.pull is None or not could_matter(history):
        return history

    async def kept(sightings: tuple[Sighting, ...]) -> tuple[Sighting, ...]:
        held: dict[str, bool] = {}
        authors: set[str] = set()
        for seen in sightings:
            if len(authors) >= WIDESPREAD_AUTHORS:  # enough for any verdict, so the rest only add to a count
                return tuple(seen for seen in sightings if not held.get(seen.sha))
            if seen.sha not in held and len(held) < COMMITS_COMPARED:
                held[seen.sha] = await _held_the_change(seen, head, change)
            if held.get(seen.sha) is False and not seen.from_fork:
                authors.add(seen.author.lower() or seen.sha)
        return tuple(seen for seen in sightings if held.get(seen.sha) is False)

    streaks, recovery = await kept(history.streaks), history.recovery_after_streak
    has_recovery = recovery and streaks and await kept((recovery,))
    return replace(
        history,
        recoveries=await kept(history.recoveries),
        nearby=await kept(history.nearby),
        unrelated=await kept(history.unrelated),
        streaks=streaks,
        recovery_after_streak=recovery if has_recovery else None,
    )


async def _held_the_change(seen: Sighting, head: Head, change: Change) -> bool:
    context, base = head.context, head.base.branch
    try:
        if seen.pull is None:
            merged = await fetch_comparison(context, seen.after, seen.sha) if seen.after else None
            return merged is not None and not change.edits.isdisjoint(merged.change.edits)
        theirs = await fetch_comparison(context, base, seen.sha)
        is_one_commit = head.pull is not None and head.pull.commits == 1
        ours = (
            {head.origin.sha}
            if is_one_commit
            else (await fetch_comparison(context, base, head.origin.sha)).commits
        )
    except Refused:  # the commit is gone, or shares no history with base
        return False
    # A stack that was rebased holds the same lines in other commits.
    return not theirs.commits.isdisjoint(ours) or bool(change.edits and change.edits < theirs.change.edits)
