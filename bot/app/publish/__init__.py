"""Every write to a repository."""
