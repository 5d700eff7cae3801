"""Results as Markdown, terminal text, JSON and HTML."""
