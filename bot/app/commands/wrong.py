"""`@bot wrong`: anyone may dispute a verdict. It is recorded, and changes nothing."""

import re
import time
from collections.abc import Collection

from bot.app.commands.request import Request
from bot.insights.scorecard import Dispute
from bot.render import track_record
from bot.store import outcomes


async def wrong(request: Request) -> str:
    context, number = request.context, request.pull.number
    judged = await context.query(outcomes.last_judged, number)
    if not judged:
        return track_record.NOTHING_TO_DISPUTE
    names, why = jobs_and_reason(request.argument, judged)
    for name in names:
        key, verdict = judged[name]
        said = Dispute(number, name, verdict, request.login, why, request.url)
        await context.query(outcomes.dispute, key, said, time.time())
    return track_record.disputed(names)


def jobs_and_reason(argument: str, names: Collection[str]) -> tuple[list[str], str]:
    """The job that it begins with, or those whose names begin with its first word, or else all."""
    for name in sorted(names, key=len, reverse=True):
        if found := re.fullmatch(rf"(?is)[`\"']?{re.escape(name)}[`\"']?(?:[\s:,.]+(.*))?", argument):
            return [name], found[1] or ""
    word, _, rest = argument.partition(" ")
    fitting = [name for name in names if name.casefold().partition(" ")[0] == word.casefold().strip("`:,")]
    return (fitting, rest.strip()) if fitting else (list(names), argument)
