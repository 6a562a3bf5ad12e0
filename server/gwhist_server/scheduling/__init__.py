"""Which match starts next, and what happens when one ends or fails."""
