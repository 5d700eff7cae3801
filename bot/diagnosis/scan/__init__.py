"""Stage 1: label the lines of a log."""
