"""One module for each kind of queued work."""
