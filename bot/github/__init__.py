"""Tokens, typed calls and log downloads."""
