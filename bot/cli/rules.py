"""`whyred rules`: list, check and try out rules."""

import typer

app = typer.Typer(help="List, check and try out rules.", no_args_is_help=True)
