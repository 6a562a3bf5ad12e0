"""Tasks, locks and waiting."""
