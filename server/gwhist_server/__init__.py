"""The arena and its command line. Programs use it through gRPC; its modules are private."""
