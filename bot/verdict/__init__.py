"""From the facts about a commit's jobs to their verdicts, and to the check and the re-runs."""
