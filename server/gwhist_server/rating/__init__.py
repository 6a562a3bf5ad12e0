"""Counts in, numbers out. No I/O."""
