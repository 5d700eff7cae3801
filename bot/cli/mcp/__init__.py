"""`whyred mcp`: the verdicts and the logs as tools for a coding agent."""

from importlib.util import find_spec

from bot.cli.errors import refuse


def mcp() -> None:
    """Serve ci_status, explain_job and read_log over MCP, on standard input and output."""
    if find_spec("mcp") is None:
        refuse("this needs the extra `mcp`: install whyred again as `whyred[mcp]`")
    from bot.cli.mcp.server import build_server

    build_server().run()
