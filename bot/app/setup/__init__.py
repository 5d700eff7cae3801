"""Creates the GitHub App from its manifest, for a server that has no credentials yet."""
