"""Connect a bot to an arena from a program of your own, as `gwhist connect` does."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gwhist._bot import Bot
from gwhist._internal.channel import Access
from gwhist._internal.driver import Driver
from gwhist._internal.session import ConnectionRefused, Session
from gwhist._internal.stream import Responder
from gwhist.v1.referee_pb2 import Hello

__all__ = ["ConnectionRefused", "connect"]


def connect(
    make_bot: Callable[[], Bot],
    *,
    server: str | None = None,
    token: str | None = None,
    name: str | None = None,
    version: str | None = None,
    ca: str | os.PathLike[str] | None = None,
) -> None:
    """Play match after match, each with a new `make_bot()`, until Ctrl-C or the arena's goodbye.

    `server` and `token` default to GWHIST_SERVER and GWHIST_TOKEN, so this also works in a
    `command` of bot.toml. For a class, `name` defaults to its name, and `version` to a hash of its
    file. Raises ConnectionRefused.
    """
    access = Access(
        server or os.environ.get("GWHIST_SERVER", ""),
        token or os.environ.get("GWHIST_TOKEN", ""),
        os.fspath(ca or ""),
    )
    access.check()
    hello = Hello(
        name=name or getattr(make_bot, "__name__", ""), version=version or _hash_of(make_bot)
    )
    responder = Responder(partial(Driver, make_bot))
    Session(lambda: access, hello, responder, print).run()


def _hash_of(make_bot: Callable[[], Bot]) -> str:
    try:
        source = Path(inspect.getfile(make_bot)).read_bytes()
    except (TypeError, OSError):
        return "unversioned"
    return f"r-{hashlib.sha256(source).hexdigest()[:10]}"
