"""A bot on this machine, driven by the command itself rather than by an arena."""

import importlib
import os
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gwhist import Bot
from gwhist._internal.driver import Driver, authors_traceback
from gwhist._internal.loader import BotNotFound, find_bot_class, load_bot_class
from gwhist._internal.stream import MatchPlayer
from gwhist.v1.referee_pb2 import MatchStart
from gwhist_bots import BUILT_INS
from gwhist_server.cli.author.relay import relay_for
from gwhist_server.cli.bot_argument import packed, path_in
from gwhist_server.cli.output.console import remark
from gwhist_server.errors import ArenaError, BadInput, NotFound
from gwhist_server.hosting.bundle import unpack
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.cleanup import scratch_folder
from gwhist_server.text import quoted


@dataclass(frozen=True)
class LocalBot:
    name: str
    digest: str
    start_match: Callable[[MatchStart], MatchPlayer]
    bot_class: type[Bot] | None = None
    """Set for a Python bot, which runs in this process. Any other gets a process for each match."""


def built_in_named(name: str) -> str:
    if name.lower() not in BUILT_INS:
        raise NotFound(
            f"there is no bot {quoted(name)} here: name a file with its .py, a folder, a zip, "
            f"or a built-in ({', '.join(BUILT_INS)})"
        )
    return name.lower()


@contextmanager
def local_bot(argument: str) -> Iterator[LocalBot]:
    """Inside the block, the working folder is the bot's own."""
    if (path := path_in(argument)) is None:
        name = built_in_named(argument)
        found = find_bot_class(importlib.import_module(BUILT_INS[name]), name)
        yield LocalBot(name, "", partial(Driver, found), found)
        return
    with scratch_folder() as scratch, chdir(Path.cwd()), packed(path) as files:
        name, bundle = files.name, files.bundle
        if bundle.manifest.command or bundle.manifest.build:
            cache = BundleCache(scratch, lambda _: files.chunks())
            yield LocalBot(
                name, bundle.digest, relay_for(replace(files.version(), origin=""), cache)
            )
            return
        # In place if possible, so that a debugger's breakpoints are in the files that run.
        script = Path(files.origin or path.absolute() / bundle.manifest.python_file)
        if not script.is_file():
            unpack(files.archive, scratch / name)
            script = scratch / name / bundle.manifest.python_file
        try:
            found = _load(script, name)
            yield LocalBot(name, bundle.digest, partial(Driver, found), found)
        except SystemExit as leaving:
            raise ArenaError(f"{name} called exit({leaving.code!r})") from None


def _load(script: Path, name: str) -> type[Bot]:
    os.chdir(script.parent)
    try:
        return load_bot_class(script)
    except BotNotFound as error:
        raise BadInput(str(error)) from None
    except Exception as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # Not ours.
        remark(authors_traceback(error).rstrip())
        raise ArenaError(f"{name} failed to load") from None
