"""Lets a bot import its own modules as it can under `python bot.py`, and relatively too.

Python would put the bot's folder first, where a `random.py` breaks the SDK and numpy. Here it comes
after the standard library, and a helper with a standard module's name gets what it lacks from that.
"""

import site
import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import FrozenImporter, ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, cast

PACKAGE = "gwhist._bot_files"


def can_be_a_bots_own(name: str) -> bool:
    """Not if Python has the module before it looks at a script's folder."""
    is_built_in = name in sys.builtin_module_names or FrozenImporter.find_spec(name)
    return not is_built_in and name not in ("gwhist", "encodings", "__main__")


def allow_imports_beside(main: Path) -> None:
    folder, installed = main.parent, {*site.getsitepackages(), site.getusersitepackages()}
    position = next((n for n, entry in enumerate(sys.path) if entry in installed), len(sys.path))
    if str(folder) not in sys.path:
        sys.path.insert(position, str(folder))
    helpers = {file.stem: file for file in folder.glob("*.py") if file != main}
    taken = helpers.keys() & sys.modules.keys()
    helpers |= {file.parent.name: file for file in folder.glob("*/__init__.py")}
    shadowed = {}
    for name in filter(can_be_a_bots_own, taken | helpers.keys() & sys.stdlib_module_names):
        with suppress(ValueError):  # It was not made by an import.
            if (spec := find_spec(name)) and spec.origin != str(helpers[name]):
                shadowed[name] = sys.modules.pop(name, None)
    if shadowed:
        sys.meta_path.insert(0, _HelperImporter(shadowed))


class _HelperImporter:
    """Loads a helper inside PACKAGE, under which name a process pool's workers can find it too."""

    def __init__(self, shadowed: dict[str, ModuleType | None]) -> None:
        self._shadowed = shadowed
        """The names that are yet to be imported, each with the module that had it, if any."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, cast(Any, self)) if name in self._shadowed else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        name = placeholder.__name__
        del sys.modules[name]
        standard = self._shadowed.pop(name) or import_module(name)

        def look_up(attribute: str) -> object:
            if attribute in (own := vars(sys.modules[f"{PACKAGE}.{name}"])):
                return own[attribute]
            if attribute == "__all__":
                raise AttributeError(attribute)
            return getattr(standard, attribute)

        # Whatever the helper imports may import it in turn, and then gets the placeholder.
        sys.modules[name], vars(placeholder)["__getattr__"] = placeholder, look_up
        helper = sys.modules[name] = import_module(f"{PACKAGE}.{name}")
        vars(helper).setdefault("__getattr__", look_up)
