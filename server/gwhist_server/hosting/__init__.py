"""Bundles, builds, the sandbox, and launching a bot."""
