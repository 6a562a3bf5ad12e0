"""Finds the Bot class in an author's file."""

import inspect
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from gwhist._bot import Bot
from gwhist._internal.bot_imports import PACKAGE, allow_imports_beside

_MAIN = f"{PACKAGE}.__main__"
_FILES_VARIABLE = "GWHIST_BOT_FILES"
PARAMETERS_FILE = ".gwhist-parameters.json"
"""Holds those of `BOT@key=value`. It lies beside the bot's main file, and so is in its version."""


class BotNotFound(Exception):
    """A file has no Bot class, or several, or one that lacks a parameter."""


def load_bot_class(file: Path, origin: Path | None = None) -> type[Bot]:
    """Run `file` and return its bot. If it is a copy, it runs as though it were at `origin`."""
    home = (origin or file).absolute()
    os.environ[_FILES_VARIABLE] = json.dumps([str(file.absolute()), str(home)])
    for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
        del sys.modules[name]
    __import__(_MAIN)
    return find_bot_class(sys.modules[_MAIN], home.name)


def _files() -> list[Path]:
    """The file to run, and where it seems to be. Empty if no bot has been loaded."""
    return list(map(Path, json.loads(os.environ.get(_FILES_VARIABLE, "[]"))))


def adopt_folder(package: dict[str, Any]) -> None:
    def from_its_init(name: str) -> object:
        init = home.with_name("__init__.py")
        if name.startswith("__") or find_spec(f"{PACKAGE}.{name}") or not init.exists():
            raise AttributeError(name)
        del package["__getattr__"]
        exec(compile(init.read_bytes(), init, "exec", dont_inherit=True), package)
        return getattr(sys.modules[PACKAGE], name)

    for home in _files()[1:]:
        allow_imports_beside(home)
        package["__path__"].append(str(home.parent))
        package["__getattr__"] = from_its_init


def run_main_file(namespace: dict[str, Any]) -> None:
    if not _files():
        return
    file, home = _files()
    namespace.update(__file__=str(home), __doc__=None)
    # A pickle may hold the bot's classes under any of these names.
    for alias in ("__main__", "__mp_main__", "__gwhist_bot__"):
        sys.modules[alias] = sys.modules[_MAIN]
    exec(compile(file.read_bytes(), home, "exec", dont_inherit=True), namespace)


def with_parameters(bot_class: type[Bot], file: Path) -> Callable[[], Bot]:
    """Makes the bot with the parameters in that file, if it exists."""
    parameters = json.loads(file.read_bytes()) if file.exists() else {}
    if parameters and bot_class.__init__ is object.__init__:  # Which would ignore them.
        raise BotNotFound(
            f"{bot_class.__name__} has no __init__ to take its parameters: "
            f"write def __init__(self, {', '.join(parameters)})"
        )
    return partial(bot_class, **parameters)


def find_bot_class(module: ModuleType, file_name: str) -> type[Bot]:
    classes = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    own = {found for found in classes if found.__module__ == module.__name__} or classes
    bases = {base for found in own for base in found.__mro__[1:]}
    bots = sorted((c for c in own - bases if not inspect.isabstract(c)), key=lambda c: c.__name__)
    public = [bot for bot in bots if not bot.__name__.startswith("_")] or bots
    if len(public) != 1:
        raise BotNotFound(describe_wrong_count(file_name, [bot.__name__ for bot in public]))
    return public[0]


def describe_wrong_count(file_name: str, class_names: list[str]) -> str:
    if class_names:
        return (
            f"{file_name} has several Bot classes ({', '.join(class_names)}): keep one, "
            "or start the others' names with an underscore"
        )
    return (
        f"{file_name} has no Bot class: write `class MyBot(Bot):` with a `play` method, "
        "after `from gwhist import Bot`"
    )
