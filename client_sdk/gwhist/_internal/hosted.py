"""The process in which an arena runs a Python bot for one match.

python -m gwhist._internal.hosted (--module NAME | FILE [ORIGIN])
"""

import sys

from gwhist._internal.deferral import deferring

_UNUSED = (
    "asyncio",
    "grpc.aio",
    "google.protobuf.internal.python_message",
    "google.protobuf.text_format",
)

if __name__ == "__main__":
    # This saves 35% of a bot's start (scripts/bench startup).
    with deferring(*_UNUSED):
        from gwhist._internal.one_match import play_and_exit
    arguments, sys.argv[1:] = sys.argv[1:], []
    play_and_exit(arguments)
