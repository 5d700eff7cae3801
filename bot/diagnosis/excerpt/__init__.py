"""Stage 4: choose the lines to show."""
