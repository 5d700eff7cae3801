"""whyred: why CI is red, and whether the pull request's author must act."""
