"""Finds the Bot class in an author's file."""

import inspect
import json
import site
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType

from gwhist._bot import Bot

# Never the file's own name: a bot in random.py must not replace the standard library's module.
_MODULE_NAME = "__gwhist_bot__"
PARAMETERS_FILE = ".gwhist-parameters.json"
"""Holds those of `BOT@key=value`. It lies beside the bot's main file, and so is in its version."""


class BotNotFound(Exception):
    """A file has no Bot class, or several, or one that lacks a parameter."""


def load_bot_class(file: Path, origin: Path | None = None) -> type[Bot]:
    """Run `file` and return its bot. If it is a copy, it runs as though it were at `origin`."""
    home = (origin or file).absolute()
    _allow_imports_from(home.parent)
    module = ModuleType(_MODULE_NAME)
    module.__file__ = str(home)
    sys.modules[_MODULE_NAME] = module
    exec(compile(file.read_bytes(), home, "exec", dont_inherit=True), vars(module))
    return find_bot_class(module, home.name)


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


def _allow_imports_from(folder: Path) -> None:
    """A bot's own modules come after the standard library, and before installed packages."""
    installed = {*site.getsitepackages(), site.getusersitepackages()}
    position = next((n for n, entry in enumerate(sys.path) if entry in installed), len(sys.path))
    if str(folder) not in sys.path:
        sys.path.insert(position, str(folder))
