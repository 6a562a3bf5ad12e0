"""Plays matches between hosted bots on Dask workers. `outpost` is the part that runs there."""
