"""From a delivery to queued work."""
