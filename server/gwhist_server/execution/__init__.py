"""Getting one match played: on this machine, or on a cluster."""
