"""Packs a bot's files as a zip that is named by their digest, and unpacks one."""

import hashlib
import io
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from gwhist._internal.loader import PARAMETERS_FILE
from gwhist_server.hosting.bundle_files import (
    Member,
    Members,
    folder_members,
    members_at,
    noting,
    zip_members,
)
from gwhist_server.hosting.manifest import Manifest, read_manifest
from gwhist_server.hosting.scripts import fix_script
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import CHUNK_BYTES, Limits


@dataclass(frozen=True)
class Bundle:
    digest: str
    manifest: Manifest


def pack(
    source: Path,
    target: IO[bytes],
    limits: Limits,
    *,
    alone: bool = False,
    parameters: bytes = b"",
    label: str = "",
) -> Bundle:
    """Write a .py file, a folder or a zip as a clean zip. If `alone`, a file takes no other."""
    with members_at(source, limits, alone) as members:
        manifest = _manifest_of(members, label or source.name)
        if parameters and manifest.command:
            raise BadInput(f"{source.name} has a command, and only a Python bot takes parameters")
        if parameters:
            members[PARAMETERS_FILE] = Member(len(parameters), partial(io.BytesIO, parameters))
            members = dict(sorted(members.items(), key=lambda item: item[0].split("/")))
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            return Bundle(_digest_of(members, copy_to=archive), manifest)


def inspect(archive: IO[bytes], limits: Limits) -> Bundle:
    """Check a zip from anyone, reading every byte of it."""
    with zip_members(archive, "the upload", limits) as members:
        return Bundle(_digest_of(members), _manifest_of(members, "the upload"))


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, CHUNK_BYTES), b"")


def unpack(archive: IO[bytes], folder: Path) -> None:
    """For a zip that passed `inspect`, under whatever limits held then."""
    with zip_members(archive, "the bundle", None) as members:
        _write_all(members, folder)
        for path in members:
            fix_script(folder / path)


def extract(
    archive: Path, folder: Path, label: str, limits: Limits, skipped: dict[str, str] | None = None
) -> None:
    """A zip from anyone, as it is but for what a bundle leaves out.

    With `skipped`, a file that cannot be taken is noted there with the reason, and spoils no other.
    """
    with (
        archive.open("rb") as file,
        zip_members(file, label, limits, unwrap=False, skipped=skipped) as members,
    ):
        for path, member in members.items():
            with noting(path, skipped):
                _write_all({path: member}, folder)


def copy_files(source: Path, folder: Path, limits: Limits) -> None:
    _write_all(folder_members(source, limits, unwrap=False), folder)


def _write_all(members: Members, folder: Path) -> None:
    for path, member in members.items():
        with member.open() as content:
            write_file(folder / path, content)


def write_file(target: Path, content: IO[bytes]) -> None:
    """Any file may be a program, and zips from Windows lose the run bit."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as out:
        shutil.copyfileobj(content, out)
    target.chmod(0o755)


def _manifest_of(members: Members, label: str) -> Manifest:
    return read_manifest(members, lambda path: members[path].open(), label)


def _digest_of(members: Members, copy_to: zipfile.ZipFile | None = None) -> str:
    digest = hashlib.sha256()
    for path, member in members.items():
        content_hash = hashlib.sha256()
        # zipfile cannot switch to the format for large files once it has begun one.
        is_large = member.size > zipfile.ZIP64_LIMIT // 2
        copy = copy_to.open(path, "w", force_zip64=is_large) if copy_to else None
        with member.open() as content, copy or nullcontext():
            for chunk in iter(partial(content.read, CHUNK_BYTES), b""):
                content_hash.update(chunk)
                if copy:
                    copy.write(chunk)
        digest.update(path.encode() + b"\0" + content_hash.digest())
    return digest.hexdigest()
