"""Finds what is misconfigured, and says how to mend it. It only ever reads."""
