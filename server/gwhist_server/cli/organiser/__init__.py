"""Commands for running a competition."""
