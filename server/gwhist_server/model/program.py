"""A bot that the arena runs itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    """Exactly one of `built_in` and `bundle` is set."""

    name: str
    built_in: str = ""
    bundle: str = ""
    origin: str = ""
    """Where a trusted one-file bot lies, so that its imports and tracebacks are as at home."""
    sandboxed: bool = False
    built_before: bool = False
    """It passed a trial, so a build that fails now is the arena's failure and not the bot's."""
