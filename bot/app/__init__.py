"""Routes, event handlers and tasks."""
