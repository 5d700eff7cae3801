"""What failed in one job: cause, excerpt, tests and fingerprints."""
