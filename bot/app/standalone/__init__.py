"""The server's code, run once with a plain token: for the action, `whyred status` and `whyred mcp`."""
