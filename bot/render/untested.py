"""The words for work that did not run. All return Markdown."""

from collections.abc import Sequence

from bot.render import phrases
from bot.render.markup import code, link
from bot.verdict.summary import Summary
from bot.verdict.untested import Untested

LISTED = 8


def untested_section(summary: Summary) -> str | None:
    blocking = summary.blocking_untested
    waived = [one for one in summary.untested if one.waived_by]
    said = []
    if blocking:
        causes = phrases.jobs(list(dict.fromkeys(job.name for one in blocking for job in one.because)))
        said.append(
            f"**Not tested:** {_names(blocking)}. The failure of {causes} kept that from running, "
            "so a mistake of yours may not have shown yet."
        )
    if waived:
        logins = sorted({code(one.waived_by or "") for one in waived})
        said.append(f"Not tested, and waived by {phrases.some_of(logins, 3)}: {_names(waived)}.")
    return "\n\n".join(said) or None


def _names(untested: Sequence[Untested]) -> str:
    urls = {one.name: one.job.url for one in untested}
    return phrases.some_of([link(code(name, 120), url) for name, url in urls.items()], LISTED)
