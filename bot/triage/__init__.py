"""Diagnoses and history to verdicts."""
