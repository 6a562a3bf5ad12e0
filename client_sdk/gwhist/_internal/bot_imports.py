"""Lets a bot import its own modules as it can under `python bot.py`, and relatively too.

Python would put the bot's folder first for all code, where a `random.py` breaks the SDK. Here only
the bot's own imports get such a module, from the package that stands for its folder.
"""

import builtins
import site
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import FrozenImporter
from pathlib import Path
from types import ModuleType

PACKAGE = "gwhist._bot_files"
_import = builtins.__import__


def can_be_a_bots_own(name: str) -> bool:
    """Not if Python has the module before it looks at a script's folder."""
    is_built_in = name in sys.builtin_module_names or FrozenImporter.find_spec(name)
    return not is_built_in and name not in ("gwhist", "encodings")


def allow_imports_beside(main: Path) -> None:
    installed = {*site.getsitepackages(), site.getusersitepackages()}
    position = next((n for n, entry in enumerate(sys.path) if entry in installed), len(sys.path))
    if str(main.parent) not in sys.path:
        sys.path.insert(position, str(main.parent))
    own = _OwnImports(main)
    builtins.__import__ = own if own.shadowing or own.is_package else _import


def rename_hint(message: str) -> str:
    """For an error that may come from a library's having got the standard module."""
    for name in getattr(builtins.__import__, "shadowing", ()):
        if f"module '{name}'" in message or message == repr(name):
            return f". Rename {name}.py: pickle and other libraries get Python's own {name}"
    return ""


class _OwnImports:
    def __init__(self, main: Path) -> None:
        self._folder = folder = main.parent
        files = {file.stem for file in folder.glob("*.py") if file != main}
        packages = {file.parent.name for file in folder.glob("*/__init__.py")}
        self._names, self.is_package = files | packages | {main.stem}, "__init__" in files
        elsewhere = {name for name in files & sys.modules.keys() if not self._is_loaded(name)}
        taken = (files | packages) & sys.stdlib_module_names | elsewhere
        self.shadowing = set(filter(can_be_a_bots_own, taken)) - {"__main__"}

    def __call__(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        importer, (top, _, rest) = str((globals or {}).get("__name__")), name.partition(".")
        if level or not self._is_own(importer):
            return _import(name, globals, locals, fromlist, level)
        if top in self.shadowing and importer != f"{PACKAGE}.{top}":
            module = _import(f"{PACKAGE}.{name}", fromlist=fromlist or ["__name__"])
            _fall_back(own := sys.modules[f"{PACKAGE}.{top}"], top)
            return module if fromlist else own
        try:
            return _import(name, globals, locals, fromlist, level)
        except ModuleNotFoundError as error:
            # A bundle loses its folder's name, so `folder.helper` is known by its last part.
            inner = {rest.partition(".")[0]} if rest else set(fromlist or ())
            if not (self.is_package and error.name == top and inner and inner <= self._names):
                raise
        module = _import(f"{PACKAGE}.{rest}".rstrip("."), fromlist=fromlist or ["__name__"])
        return module if fromlist else sys.modules[PACKAGE]

    def _is_own(self, module: str) -> bool:
        return module.startswith(PACKAGE) or self._is_loaded(module.partition(".")[0])

    def _is_loaded(self, name: str) -> bool:
        """From the bot's folder."""
        file = Path(getattr(sys.modules.get(name), "__file__", None) or "")
        return name != "gwhist" and self._folder / name in (file.parent, file.parent / file.stem)


def _fall_back(own: ModuleType, name: str) -> None:
    """A neighbour that only happens to have a standard module's name must break nothing."""

    def from_the_standard_module(attribute: str) -> object:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return getattr(_import(name), attribute)

    if not hasattr(own, "__path__"):
        vars(own).setdefault("__getattr__", from_the_standard_module)
