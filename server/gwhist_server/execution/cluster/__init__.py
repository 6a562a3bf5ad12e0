"""Plays matches on Dask workers. `dask_worker` is the part that runs there."""
