"""`whyred rules`: list, check and try out rules. Imports wait inside the commands, for a quick start."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.errors import PROBLEMS_FOUND, refuse
from bot.logs.clean import printable
from bot.paths import CONFIG_DIR

if TYPE_CHECKING:
    from bot.rules.config import RepoConfig

app = typer.Typer(help="List, check and try out rules.", no_args_is_help=True)

_DEFAULT_FILES = (Path(".github/whyred.yml"), Path(".github/whyred.yaml"))

ConfigOption = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="A whyred.yml to apply.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command("list")
def list_rules(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Show the rules in force: a configuration's own, those that it inherits, then the built-in ones."""
    from bot.cli import config_file

    layered, own = config_file.load(config)
    book, parents = layered.config.book(), {id: name for id, name in layered.origins.items() if name != own}
    rules = [(rule, parents.get(rule.id, "repository")) for rule in book.own]
    rules += [(rule, "built-in") for rule in book.builtin]
    if as_json:
        for rule, origin in rules:
            print(json.dumps(asdict(rule) | {"origin": origin}))
        return
    width = max((len(rule.id) for rule, _ in rules), default=0)
    print(f"{'ID':{width}}  {'CATEGORY':10}  {'BLAME':7}  TITLE")
    for rule, origin in rules:
        role = "" if rule.role == "cause" else f" ({rule.role})"
        remark = {"repository": " (yours)", "built-in": role}.get(origin, f" (from {origin})")
        print(printable(f"{rule.id:{width}}  {rule.category:10}  {rule.blame:7}  {rule.title}{remark}"))


@app.command()
def check(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="By default .github/whyred.yml or .yaml.")
    ] = None,
) -> None:
    """Validate a configuration file and run its rules' examples. Exits with 1 if it has problems."""
    from bot.cli.config_file import read_bytes, with_parents
    from bot.rules.layers import check_chain
    from bot.rules.loader import check_config

    all_sound = True
    for path in files or [_default_file()]:
        data = read_bytes(path)
        file = with_parents(path, data)
        has_parents = len(file.chain.layers) > 1 or file.chain.failure
        problems = (
            check_chain(file.chain) if has_parents else check_config(data, builtin=_is_pack(path, data))
        )
        for problem in problems:
            print(printable(f"{path}:{problem.line}: {problem.message}"))
        if file.not_loaded:
            print(printable(f"{path}: only this file was checked, because {file.not_loaded}"))
        elif not problems:
            print(printable(f"{path}: no problems"))
        all_sound &= not problems
    if not all_sound:
        raise typer.Exit(PROBLEMS_FOUND)


@app.command("test")
def try_rules(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Logs, or folders of logs.")],
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Try rules on logs: what each matched, and which diagnoses a configuration changes."""
    from bot.cli.rules_report import print_trial, with_progress
    from bot.cli.rules_trial import Trial, find_logs

    trial = Trial(load(config).book())
    for path in paths:
        if not path.exists():
            refuse(printable(f"{path}: no such file or folder"))
    for path in with_progress(find_logs(paths, leave_out=config)):
        trial.add(path)
    if not trial.jobs:
        reasons = "".join(f"; {one.source}: {one.reason}" for one in trial.skipped[:3])
        refuse(printable(f"no log could be read in {', '.join(map(str, paths))}{reasons}"))
    if as_json:
        print(json.dumps(trial.as_data()))
    else:
        print_trial(trial)


@app.command()
def schema() -> None:
    """Print the JSON Schema of the configuration file, for editors."""
    from bot.rules.schema import config_schema

    print(config_schema(), end="")


def _default_file() -> Path:
    found = [path for path in _DEFAULT_FILES if path.exists()]
    if not found:
        refuse("there is no .github/whyred.yml or .github/whyred.yaml here; name the file to check")
    return found[0]


def load(path: Path | None) -> "RepoConfig":
    from bot.cli import config_file

    return config_file.load(path)[0].config


def _is_pack(path: Path, data: bytes) -> bool:
    """A built-in pack: in any checkout's config/rules/, or a copy of one that shipped."""
    in_place = path.resolve().parent.parts[-2:] == ("config", "rules")
    return in_place or any(pack.read_bytes() == data for pack in (CONFIG_DIR / "rules").iterdir())
