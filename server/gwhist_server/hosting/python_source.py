"""What can be told from a bot's Python source without running it."""

import ast
import sys
import warnings
from pathlib import Path
from typing import IO

from gwhist._internal.bot_imports import can_be_a_bots_own
from gwhist._internal.loader import describe_wrong_count
from gwhist_server.model.errors import BadInput

_MAX_BYTES_TO_PARSE = 256 * 1024
_HOLD_NO_BOT = {*sys.stdlib_module_names, "gwhist", "numpy"}


def _parse(file: IO[bytes]) -> ast.Module | None:
    source = file.read(_MAX_BYTES_TO_PARSE + 1)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source) if len(source) <= _MAX_BYTES_TO_PARSE else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None  # Python explains this best, when the bot fails to start.


def imported_neighbours(script: Path) -> list[Path]:
    """The modules and packages beside a script that it imports, directly or not."""
    found, unread = {script}, [script]
    while unread:
        with (path := unread.pop()).open("rb") as file:
            names = _imported_names(_parse(file), is_at_top=path.parent == script.parent)
        names = {name for name in names - {"numpy"} if can_be_a_bots_own(name)}
        for path in (script.with_name(name + suffix) for name in names for suffix in (".py", "")):
            is_module = path.is_file() if path.suffix else (path / "__init__.py").is_file()
            if is_module and path not in found:
                found.add(path)
                unread += [path] if path.suffix else path.rglob("*.py")
    return sorted(found - {script})


def imports(script: Path, package: str) -> bool:
    with script.open("rb") as file:
        return package in _imported_names(_parse(file), is_at_top=False)


def _imported_names(module: ast.Module | None, *, is_at_top: bool) -> set[str]:
    names = set()
    for node in ast.walk(module) if module else ():
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.level <= is_at_top:
            names |= {node.module} if node.module else {alias.name for alias in node.names}
    return {name.partition(".")[0] for name in names}


def check_classes(file: IO[bytes], label: str) -> None:
    """Refuse a file that certainly holds no bot, or several."""
    if (module := _parse(file)) is None:
        return
    if not any(map(_may_define_a_bot, ast.walk(module))):
        raise BadInput(describe_wrong_count(label, []))
    classes = [node for node in module.body if isinstance(node, ast.ClassDef)]
    bases = {base.id for node in classes for base in node.bases if isinstance(base, ast.Name)}
    bots = {
        node.name
        for node in classes
        if [getattr(base, "id", "") for base in node.bases] == ["Bot"]
        and node.name not in bases
        and not node.name.startswith("_")
    }
    if len(bots) > 1:
        raise BadInput(describe_wrong_count(label, sorted(bots)))


def _may_define_a_bot(node: ast.AST) -> bool:
    if isinstance(node, ast.ClassDef):
        return any(getattr(base, "id", "") not in ("object", "Exception") for base in node.bases)
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").partition(".")[0] not in _HOLD_NO_BOT
    return False
