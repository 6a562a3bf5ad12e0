"""A bot on this machine, driven by the command itself rather than by an arena."""

import importlib
import os
import site
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gwhist import Bot
from gwhist._internal.driver import Driver, authors_traceback, describe_exit_call
from gwhist._internal.loader import (
    PARAMETERS_FILE,
    BotNotFound,
    find_bot_class,
    load_bot_class,
    with_parameters,
)
from gwhist._internal.stream import MatchPlayer
from gwhist.v1.referee_pb2 import MatchStart
from gwhist_bots import BUILT_INS
from gwhist_server.cli.author.relay import Relay, build_now
from gwhist_server.cli.bot_argument import Packed, packed, path_in
from gwhist_server.cli.output.console import print_note
from gwhist_server.hosting.bundle import unpack
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.cleanup import scratch_folder
from gwhist_server.hosting.requirements import (
    missing_requirements,
    pip_install,
    remove_what_the_sdk_needs,
)
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.text import quoted


@dataclass(frozen=True)
class LocalBot:
    name: str
    guest_name: str
    digest: str
    start_match: Callable[[MatchStart], MatchPlayer]
    make_bot: Callable[[], Bot] | None = None
    """Set for a bot that runs in this process. Any other gets a process for each match."""


def built_in_named(name: str) -> str:
    if name.lower() not in BUILT_INS:
        hint = "`gwhist download` fetches an entrant's version. Then " if "@" in name else ""
        raise NotFound(
            f"there is no bot {quoted(name)} here: {hint}name a file with its .py, a folder, a "
            f"zip, or a built-in ({', '.join(BUILT_INS)})"
        )
    return name.lower()


@contextmanager
def local_bot(argument: str, *, in_process: bool = False) -> Iterator[LocalBot]:
    """Inside the block, the working folder is the bot's own.

    With `in_process`, a Python bot runs here even if it has a build, and gets the requirements
    that this Python lacks.
    """
    if (path := path_in(argument)) is None:
        name = built_in_named(argument)
        found = find_bot_class(importlib.import_module(BUILT_INS[name]), name)
        yield LocalBot(name, name, "", partial(Driver, found), found)
        return
    with scratch_folder() as scratch, chdir(Path.cwd()), packed(path) as files:
        names, manifest = (files.name, files.guest_name, files.bundle.digest), files.bundle.manifest
        version = replace(files.version(), origin="")
        cache = BundleCache(scratch / "builds", lambda _: files.chunks())
        if manifest.command or (manifest.build and not in_process):
            yield LocalBot(*names, partial(Relay, version, build_now(version, cache)))
            return
        if in_process:
            _install_requirements(files, scratch / "packages")
        # In place if possible, so that a debugger's breakpoints are in the files that run.
        script = Path(files.origin or files.path.absolute() / manifest.python_file)
        if manifest.build:
            script = build_now(version, cache).folder / manifest.python_file
        elif not script.is_file():
            unpack(files.archive, scratch / "files")
            script = scratch / "files" / manifest.python_file
        if parameters := files.read(PARAMETERS_FILE):
            (scratch / PARAMETERS_FILE).write_bytes(parameters)
        try:
            make_bot = _load(script, scratch / PARAMETERS_FILE, files.name)
            yield LocalBot(*names, partial(Driver, make_bot), make_bot)
        except SystemExit as leaving:
            raise ArenaError(f"{files.name} stopped, as {describe_exit_call(leaving)}") from None


def _install_requirements(files: Packed, folder: Path) -> None:
    if not (wanted := missing_requirements(files.read("requirements.txt"))):
        return
    print_note(f"Installing {', '.join(wanted)} for this run. To keep them, use pip.")
    done = subprocess.run(pip_install(wanted, folder), capture_output=True, text=True)
    if done.returncode:
        print_note(done.stderr.rstrip())
        raise ArenaError(f"the requirements of {files.name} could not be installed")
    remove_what_the_sdk_needs(folder)
    sys.path.insert(0, str(folder))
    site.addsitedir(str(folder))
    paths = filter(None, (str(folder), os.environ.get("PYTHONPATH")))
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)  # For its build.


def _load(script: Path, parameters: Path, name: str) -> Callable[[], Bot]:
    os.chdir(script.parent)
    try:
        return with_parameters(load_bot_class(script), parameters)
    except BotNotFound as error:
        raise BadInput(str(error)) from None
    except Exception as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # Not ours.
        print_note(authors_traceback(error).rstrip())
        raise ArenaError(f"{name} failed to load") from None
