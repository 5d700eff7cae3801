"""JUnit XML reports. `sources/reports.py` weighs what they say against a job's log."""
