"""Lists a bot's files in a folder or a zip: which ones belong, and what may not be there."""

import errno
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from gwhist_server.hosting.python_source import imported_neighbours
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MB, Limits
from gwhist_server.model.text import one_line, quoted

_LEFT_OUT = frozenset(
    {
        *(".git", ".hg", ".svn", ".idea", ".vscode", ".venv", ".env", ".tox", ".bin"),
        *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".cache"),
        *(".ipynb_checkpoints", "__MACOSX", ".DS_Store", "Icon\r", "Thumbs.db", "desktop.ini"),
        *("gwhist-data", "gwhist.db", "serve.json"),
    }
)
# A folder with one of these is a virtual environment, or an arena's data under any name.
_FOLDER_MARKERS = ("pyvenv.cfg", "gwhist.db")
_UTF_8_FLAG = 0x800
_MAX_DEPTH = 32
_MAX_PATH_BYTES = 1_000
_MAX_NAME_BYTES = 255
# A zip may also hold files that are left out, such as a virtual environment.
_MAX_LISTED = 200_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


@dataclass(frozen=True)
class Member:
    size: int
    open: Callable[[], IO[bytes]]


Members = dict[str, Member]
"""By path within the bundle, with '/' between folders."""


def safe_parts(written: str) -> tuple[str, ...]:
    """A path's folders and name, if it stays inside the bundle."""
    # macOS decomposes accents, and the code that names the file rarely does.
    path = unicodedata.normalize("NFC", written.replace("\\", "/"))
    parts = tuple(part for part in path.split("/") if part not in ("", "."))
    if path.startswith("/") or ".." in parts or any(re.match("[A-Za-z]:", p) for p in parts):
        raise BadInput(f"the path {quoted(written)} leaves the bundle: use paths inside its folder")
    if re.search("[\x00-\x1f\ud800-\udfff]", path):
        raise BadInput(
            f"the path {quoted(written)} has characters that cannot be stored: rename it"
        )
    too_long = any(len(part.encode()) > _MAX_NAME_BYTES for part in parts)
    if too_long or len(parts) > _MAX_DEPTH or len(path.encode()) > _MAX_PATH_BYTES:
        raise BadInput(
            f"the path {quoted(written)} is too long: the limits are {_MAX_DEPTH} folders, "
            f"{_MAX_NAME_BYTES} bytes a name and {_MAX_PATH_BYTES:,} bytes in all"
        )
    return parts


@contextmanager
def members_at(source: Path, limits: Limits, alone: bool) -> Iterator[Members]:
    if source.is_dir():
        yield folder_members(source, limits)
    elif source.suffix.lower() == ".zip":
        with source.open("rb") as file, zip_members(file, source.name, limits) as members:
            yield members
    elif source.suffix.lower() == ".py":
        yield _collect(_script_members(source, alone), source.name, limits)
    else:
        raise BadInput(f"{source} is not a bot: name a .py file, a folder or a .zip")


def folder_members(folder: Path, limits: Limits, *, unwrap: bool = True) -> Members:
    return _collect(_walk(folder, ()), folder.name, limits, unwrap=unwrap)


def _script_members(script: Path, alone: bool) -> Iterator[tuple[tuple[str, ...], Member]]:
    """A one-file bot, and the modules beside it that it imports: they are part of its version."""
    yield ("bot.py",), _file_member(script)
    for neighbour in () if alone else imported_neighbours(script):
        if neighbour.name == "bot.py":
            raise BadInput(
                f"{script.name} imports bot.py, a name kept for a bot's main file: rename it"
            )
        if neighbour.is_dir():
            yield from _walk(neighbour, (neighbour.name,))
        else:
            yield safe_parts(neighbour.name), _file_member(neighbour)


def _file_member(file: Path) -> Member:
    return Member(file.stat().st_size, lambda: file.open("rb"))


def _walk(folder: Path, above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Member]]:
    for entry in folder.iterdir():
        if is_junk(entry.name) or any(os.path.exists(entry / name) for name in _FOLDER_MARKERS):
            continue
        parts = safe_parts("/".join((*above, entry.name)))
        if entry.is_symlink():
            raise _link_refused(parts)
        if entry.is_dir():
            yield from _walk(entry, parts)
        elif entry.is_file():
            yield parts, _file_member(entry)


@contextmanager
def zip_members(
    file: IO[bytes],
    label: str,
    limits: Limits | None,
    *,
    unwrap: bool = True,
    skipped: dict[str, str] | None = None,
) -> Iterator[Members]:
    try:
        _check_index_size(file, label)
        with zipfile.ZipFile(file) as archive:
            yield _collect(_list_zip(archive, label, skipped), label, limits, unwrap=unwrap)
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # Our disk's fault, not the zip's.
        raise BadInput(f"{label} is not a readable zip file: {one_line(str(error))}") from None


@contextmanager
def noting(name: str, skipped: dict[str, str] | None) -> Iterator[None]:
    """With `skipped`, what is wrong with one file goes there, and is not raised."""
    try:
        yield
    except (BadInput, zipfile.BadZipFile, zlib.error) as error:
        if skipped is None:
            raise
        skipped[name] = one_line(str(error))


def _check_index_size(file: IO[bytes], label: str) -> None:
    """zipfile loads a whole index before anything can be counted, at 400 bytes an entry."""
    file.seek(0)
    entries = sum(chunk.count(b"PK\x01\x02") for chunk in iter(partial(file.read, MB), b""))
    if entries > _MAX_LISTED:
        raise BadInput(f"{label} lists over {_MAX_LISTED:,} files: zip only what the bot needs")


def _list_zip(
    archive: zipfile.ZipFile, label: str, skipped: dict[str, str] | None
) -> Iterator[tuple[tuple[str, ...], Member]]:
    listed = []
    for info in archive.infolist():
        with noting(name := _name_of(info), skipped):
            listed += [] if name.endswith("Icon\r") else [(safe_parts(name), info)]
    venvs = {parts[:-1] for parts, _ in listed if parts and parts[-1] in _FOLDER_MARKERS} - {()}
    for parts, info in listed:
        in_venv = any(parts[:n] in venvs for n in range(len(parts)))
        if not parts or info.filename[-1] in "/\\" or in_venv or any(map(is_junk, parts)):
            continue
        with noting("/".join(parts), skipped):
            if stat.S_ISLNK(info.external_attr >> 16):
                raise _link_refused(parts)
            if info.flag_bits & 1:
                raise BadInput(f"{label} is protected by a password: zip it without one")
            # The other methods unpack without bound before their size can be checked.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadInput(f"{label} uses an unusual compression method: zip it with Deflate")
            yield parts, Member(info.file_size, partial(archive.open, info))


def _name_of(info: zipfile.ZipInfo) -> str:
    """Finder and Info-ZIP write UTF-8 without the flag for it, and Explorer the old code page."""
    if not info.flag_bits & _UTF_8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def is_junk(name: str) -> bool:
    return name in _LEFT_OUT or name.startswith("._") or name.endswith(".pyc")


def _link_refused(parts: tuple[str, ...]) -> BadInput:
    return BadInput(f"{quoted('/'.join(parts))} is a link: put a copy of the file in its place")


def _collect(
    found: Iterable[tuple[tuple[str, ...], Member]],
    label: str,
    limits: Limits | None,
    *,
    unwrap: bool = True,
) -> Members:
    files: dict[tuple[str, ...], Member] = {}
    size = 0
    for parts, member in found:
        if files.setdefault(parts, member) is not member:
            raise BadInput(f"{label} holds {quoted('/'.join(parts))} twice")
        size += member.size
        if limits and len(files) > limits.files:
            raise BadInput(f"{label} has more than {limits.files:,} files, which is the limit")
        if limits and size > limits.unpacked_mb * MB:
            raise BadInput(
                f"{label} unpacks to more than {limits.unpacked_mb} MB, which is the limit"
            )
    for parts in files:
        if any(parts[:n] in files for n in range(1, len(parts))):
            raise BadInput(f"{label} has a file in place of a folder of {quoted('/'.join(parts))}")
    # Finder and Explorer wrap a zipped folder's files in a folder of its name.
    while unwrap and files and min(map(len, files)) > 1 and len({parts[0] for parts in files}) == 1:
        files = {parts[1:]: member for parts, member in files.items()}
    return {"/".join(parts): files[parts] for parts in sorted(files)}
