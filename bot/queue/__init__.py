"""Durable work: one interface, with embedded and Procrastinate back ends."""
