"""Stage 2: find the steps that may have failed the job."""
