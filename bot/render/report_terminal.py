"""The report in a terminal. Everything is a `Text`, so that no name is read as markup."""

from collections.abc import Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from bot.insights.report import Report
from bot.render.markup import clean
from bot.render.report import NO_HISTORY, headlines, period, sections
from bot.render.report_chart import chart
from bot.render.tables import Section

_BLOCKS = "·▁▂▃▄▅▆▇█"
_TREND_WIDTH = 45


def report_for_terminal(report: Report, top: int) -> RenderableType:
    title = Text.assemble((clean(report.repository, 150), "bold"), f"  {period(report)}")
    if report.is_empty:
        return Group(title, Text(f"No failures are recorded in this period. {NO_HISTORY}"))
    figures = Text(" · ").join(
        Text.assemble((figure, "bold"), f" {what}") for figure, what in headlines(report)
    )
    tables = (part for section in sections(report) for part in section_for_terminal(section, top))
    return Group(title, figures, _trend(report), *tables)


def _trend(report: Report) -> Text:
    trend = chart(report, _TREND_WIDTH)
    peak = max(bar.total for bar in trend.bars)
    # Rounded up, so that one failure never looks like none.
    line = "".join(_BLOCKS[-(-8 * bar.total // (peak or 1))] for bar in trend.bars)
    return Text.assemble((line, "cyan"), (f"  per {trend.unit}, at most {peak:,}", "dim"))


def section_for_terminal(section: Section, top: int) -> Iterator[RenderableType]:
    yield Text(f"\n{section.title}", "bold cyan")
    yield Text(section.about, "dim")
    if not section.rows:
        yield Text(section.if_empty)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(section.columns[0], overflow="fold")
    for column in section.columns[1:]:
        table.add_column(column.replace(" ", "\n", 1), justify="right", no_wrap=True)
    for row in section.rows[:top]:
        name = Text.assemble(
            (row.name, Style(link=row.url)),
            (f"\n{row.detail}" if row.detail else "", Style(dim=True, link=row.detail_url)),
        )
        table.add_row(name, *map(Text, row.figures))
    yield table
    if len(section.rows) > top:
        yield Text(f"and {len(section.rows) - top:,} more (see --top)", "dim")
