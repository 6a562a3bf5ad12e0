"""How a bundle is built and started: its bot.toml, or what its files imply."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from gwhist_server.files.validation import from_toml
from gwhist_server.hosting.python_source import check_classes
from gwhist_server.model.errors import BadInput
from gwhist_server.model.names import check_bot_name
from gwhist_server.model.text import quoted

_MAX_MANIFEST_BYTES = 64 * 1024


@dataclass(frozen=True)
class _BotToml:
    name: str | None = None
    command: list[str] | None = None
    build: list[str] | None = None
    protocol: str = "grpc"


@dataclass(frozen=True)
class Manifest:
    """Exactly one of `command` and `python_file` is set."""

    name: str = ""
    command: Sequence[str] = ()
    python_file: str = ""
    build: Sequence[str] = ()
    speaks_lines: bool = False


def manifest_in(folder: Path) -> Manifest:
    """For a bundle that was checked before it was unpacked."""
    files = [entry.name for entry in folder.iterdir() if entry.is_file()]
    return _find(files, lambda name: (folder / name).open("rb"), folder.name)


def read_manifest(paths: Iterable[str], opener: Callable[[str], IO[bytes]], label: str) -> Manifest:
    manifest = _find([path for path in paths if "/" not in path], opener, label)
    if manifest.python_file:
        with opener(manifest.python_file) as file:
            is_file = label.lower().endswith(".py")
            check_classes(file, label if is_file else f"{manifest.python_file} in {label}")
    return manifest


def _find(files: list[str], opener: Callable[[str], IO[bytes]], label: str) -> Manifest:
    by_lower = {name.lower(): name for name in sorted(files)}
    written = _BotToml()
    if "bot.toml" in by_lower:
        with opener(by_lower["bot.toml"]) as file:
            written = _parse(file.read(_MAX_MANIFEST_BYTES + 1), f"bot.toml in {label}")
    name, build = written.name or "", tuple(written.build or ())
    if written.command:
        speaks_lines = written.protocol.lower() == "lines"
        return Manifest(name, tuple(written.command), build=build, speaks_lines=speaks_lines)
    scripts = [file for file in files if file.endswith(".py")]
    if "bot.py" in by_lower or len(scripts) == 1:
        return Manifest(name, python_file=by_lower.get("bot.py") or scripts[0], build=build)
    raise BadInput(
        f"{label} has no bot.py, and no bot.toml with a command: name the bot's main file bot.py, "
        "and keep it at the top of the folder"
    )


def _parse(data: bytes, source: str) -> _BotToml:
    if len(data) > _MAX_MANIFEST_BYTES:
        raise BadInput(f"{source} is larger than {_MAX_MANIFEST_BYTES // 1024} KB")
    hints = {"list_type": '. Give each word on its own, like ["node", "bot.js"]'}
    written = from_toml(_BotToml, data, source, hints)
    if written.name is not None:
        check_bot_name(written.name)
    if written.protocol.lower() not in ("grpc", "lines"):
        raise BadInput(f'{source}: protocol is "lines" or "grpc", not {quoted(written.protocol)}')
    if written.protocol.lower() == "lines" and written.command is None:
        raise BadInput(f'{source} has protocol = "lines", which needs a command, like ["./bot"]')
    if written.command == []:
        raise BadInput(f'{source} has an empty command: write one like ["node", "bot.js"]')
    return written
