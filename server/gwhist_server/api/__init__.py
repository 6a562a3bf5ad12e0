"""What users can do: one function for each call of ArenaService, by subject."""
