"""`whyred comment`: one refresh with a plain token, for a repository that hosts no server."""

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
) -> None:
    """Refresh one pull request's comment, with the token in GH_TOKEN or GITHUB_TOKEN."""
    from bot.app.standalone.comment import comment_once
    from bot.cli.running import run_command
    from bot.cli.workflow import write_for_workflow
    from bot.render.comment import summary_comment
    from bot.verdict.summary import Summary

    async def main() -> None:
        outcome = await comment_once(repo, pr, run, dry_run=dry_run)
        for number, body in outcome.comments.items():
            print(body or f"Pull request {number} needs no comment.")
        if not outcome.comments:
            print("The run belongs to no open pull request.")
        if not outcome.comments and outcome.summary and outcome.summary.shown:
            print(summary_comment(outcome.summary, None))
        write_for_workflow(outcome.summary or Summary("", has_results=False), repo, outcome.pull)

    run_command(main())
