"""The report as one page that loads nothing and runs no script."""

from datetime import UTC, datetime, time

from bot.insights.report import Report
from bot.render.report import CLASS_NAMES, NO_HISTORY, headlines, period, sections
from bot.render.report_chart import chart
from bot.render.templates import render_page

MOST_BARS = 92


def report_as_html(report: Report, top: int) -> str:
    return render_page(
        "report.html",
        report=report,
        period=period(report),
        headlines=headlines(report),
        chart=chart(report, MOST_BARS),
        sections=sections(report),
        kinds=CLASS_NAMES,
        no_history=NO_HISTORY,
        top=top,
        until=datetime.combine(report.last_day, time(), UTC).timestamp(),
    )
