"""Background tasks, and waiting fairly."""
