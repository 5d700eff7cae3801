"""Failed jobs whose truth is known by construction: real tools, run on small projects with seeded edits."""
