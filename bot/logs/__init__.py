"""Bytes to clean, numbered lines, steps and jobs."""
