"""Stage 3: find the line that explains a failed step."""
