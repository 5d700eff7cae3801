"""Test reports, in JUnit XML or TRX. `beyond_log/reports.py` weighs them against a job's log."""
