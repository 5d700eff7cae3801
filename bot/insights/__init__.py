"""What history shows: the default branch, bad runners, tracking issues and the report."""
