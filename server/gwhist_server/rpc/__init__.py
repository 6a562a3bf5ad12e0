"""The gRPC front of the arena."""
