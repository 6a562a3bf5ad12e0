"""What can be worked out from a match record. No I/O."""
