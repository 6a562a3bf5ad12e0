"""The site and the static report. Both are clients of the arena, as the command line is."""
