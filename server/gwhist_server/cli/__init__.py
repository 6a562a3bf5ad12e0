"""The gwhist command: a gRPC client of the arena."""
