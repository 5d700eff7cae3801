"""From a checkout or a URL to the host, the token and the commit that `status` and `mcp` are asked about."""
