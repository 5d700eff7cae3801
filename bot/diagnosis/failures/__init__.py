"""Stage 5: list everything that failed."""
