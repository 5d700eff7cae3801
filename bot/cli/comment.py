"""`whyred comment`: one refresh with a plain token, for a repository that hosts no server."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def comment(
    repo: Annotated[
        str, typer.Option(envvar="GITHUB_REPOSITORY", metavar="OWNER/REPO", help="The repository.")
    ],
    pr: Annotated[int | None, typer.Option(min=1, help="The pull request's number.")] = None,
    run: Annotated[
        int | None, typer.Option(min=1, help="A run's id. In a workflow, the default is the triggering run.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the comment; post nothing.")] = False,
    keep: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="In a `workflow_run` workflow: use what earlier runs kept, and write the news here.",
        ),
    ] = None,
) -> None:
    """Refresh one pull request's comment, with the token in GH_TOKEN or GITHUB_TOKEN."""
    from bot.app.standalone.comment import comment_once
    from bot.cli.lookup.hosts import default_site, for_site
    from bot.cli.running import run_command
    from bot.cli.workflow import place_to_keep, write_for_workflow
    from bot.render.comment import summary_comment
    from bot.settings import load_settings
    from bot.verdict.summary import Summary

    async def main() -> None:
        settings = load_settings()
        # In a workflow, the runner has named the API that its token is for.
        if "gh_api_url" not in settings.model_fields_set and default_site(settings) != settings.web_url:
            settings = for_site(settings, default_site(settings))
        place = place_to_keep(keep) if keep else None
        outcome = await comment_once(settings, repo, pr, run, dry_run=dry_run, keep=place)
        for number, body in outcome.comments.items():
            print(body or f"Pull request {number} {'got' if outcome.why_stopped else 'needs'} no comment.")
        if not outcome.comments and not outcome.why_stopped:
            print("The run belongs to no open pull request.")
        if not outcome.comments and outcome.summary and outcome.summary.shown:
            print(summary_comment(outcome.summary, None))
        notes = list(filter(None, (outcome.why_stopped, *outcome.notes)))
        for note in notes:
            print(f"whyred: {note}", file=sys.stderr)
        summary = outcome.summary or Summary("", has_results=False)
        write_for_workflow(summary, repo, outcome.pull, notes)

    run_command(main())
