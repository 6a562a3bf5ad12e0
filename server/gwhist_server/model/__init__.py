"""Plain values that every layer of the server shares."""
