"""Commands for writing and improving a bot."""
