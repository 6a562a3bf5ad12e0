"""Commands for entering a competition."""
