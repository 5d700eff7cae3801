from dataclasses import replace

from bot.insights.incidents import Incident, IncidentKind, Trend

NOW = 1_800_000_000.0  # a Friday

_USUAL = Incident(
    id="a1",
    kind=IncidentKind.BROKEN_BRANCH,
    title="`main` is broken: `test_total` fails",
    repositories=("acme/app",),
    began=NOW - 600,
    ended=None,
    last_at=NOW - 60,
    jobs=3,
    pulls=2,
    minutes=12.4,
    trend=Trend(3, 0),
    suspects=(),
    owners=(),
    jobs_by_day={},
    latest=(1, "key"),
    url="http://127.0.0.1/acme/app/actions/runs/1/job/2",
    text="assert 3 == 4",
    test="test_total",
    is_settled=False,
    is_live=True,
)


def incident(**changes):
    return replace(_USUAL, **changes)
