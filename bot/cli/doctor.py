"""`whyred doctor`: each misconfiguration, with its fix."""

from collections import Counter
from dataclasses import asdict
from json import dumps
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import PROBLEMS_FOUND

if TYPE_CHECKING:
    from bot.app.doctor.findings import Finding

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "bold red"}


def doctor(json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False) -> None:
    """Check the key, permissions, events, webhook URL and database. Changes nothing."""
    import asyncio

    from bot.app.doctor.examine import examine

    findings = asyncio.run(examine())
    is_well = all(finding.level != "problem" for finding in findings)
    if json:
        print(dumps({"ok": is_well, "findings": [asdict(finding) for finding in findings]}))
    else:
        _show(findings)
    if not is_well:
        raise typer.Exit(PROBLEMS_FOUND)


def _show(findings: list["Finding"]) -> None:
    from rich.console import Console
    from rich.text import Text

    from bot.logs.clean import printable
    from bot.render.phrases import count

    # Lines are left whole, so that their URLs and commands can be copied.
    console = Console(soft_wrap=True)
    for finding in findings:
        level = (f"{finding.level:<9}", _COLOURS[finding.level])
        console.print(Text.assemble(level, (f"{finding.check}: ", "bold"), printable(finding.message)))
        if finding.fix:
            console.print(Text.assemble((f"{'':<9}fix: ", "dim"), printable(finding.fix)))
    levels = Counter(finding.level for finding in findings)
    console.print(Text(f"\n{count(levels['problem'], 'problem')}, {count(levels['warning'], 'warning')}."))
