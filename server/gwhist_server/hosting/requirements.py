"""A submitted bot's requirements.txt: plain names and versions, installed from wheels alone."""

import re
import shutil
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from gwhist_server.files.validation import decoded
from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import quoted

PACKAGES_FOLDER = ".gwhist-packages"

_ALWAYS_THERE = {"gwhist", "numpy", "grpcio", "protobuf"}
_OF_THE_SDK = "gwhist", "grpc", "grpcio-*", "google/protobuf", "google/_upb", "protobuf-*"
_MAX_BYTES = 64 * 1024
# pip takes a name with one of these endings for a file.
_ARCHIVE = re.compile(r"\.(whl|zip|tar|gz|bz2|xz|lz|lzma|tgz|tbz|txz|tlz)$", re.IGNORECASE)


def pip_command(folder: Path, *, allowed: bool) -> list[str] | None:
    """None if there is nothing to install."""
    file = folder / "requirements.txt"
    if not file.is_file():
        return None
    with file.open("rb") as opened:
        wanted = parse_requirements(opened.read(_MAX_BYTES + 1))
    if wanted and not allowed:
        raise BadInput(
            f"requirements.txt asks for {wanted[0]}, but this arena installs no packages: use "
            "numpy and the standard library, or ask the organiser to allow requirements"
        )
    return pip_install(wanted, folder / PACKAGES_FOLDER) if wanted else None


def pip_install(wanted: list[str], target: Path) -> list[str]:
    return [
        *(sys.executable, "-P", "-m", "pip", "install", "--only-binary", ":all:", "--no-input"),
        *("--disable-pip-version-check", "--target", str(target), "--", *wanted),
    ]


def remove_what_the_sdk_needs(target: Path) -> None:
    """pip installs every dependency afresh, and an old protobuf would displace the SDK's."""
    for pattern in _OF_THE_SDK:
        for folder in target.glob(pattern):
            shutil.rmtree(folder, ignore_errors=True)


def parse_requirements(data: bytes) -> list[str]:
    """Those that the arena does not have already."""
    if len(data) > _MAX_BYTES:
        raise BadInput(f"requirements.txt is larger than {_MAX_BYTES // 1024} KB")
    wanted, above = [], ""
    for number, written in enumerate(str(decoded(data, "requirements.txt")).splitlines(), 1):
        line = written.partition("#")[0].strip(" \t\\")
        # For a path or a URL, `pip freeze` has the name in a comment above, or after a #.
        named = re.match(r"[\w.-]+(?![\w.+-]*[:/\\])", line) if line[:1].isalnum() else None
        names = [named[0]] if named else re.split(r"[^\w]+", f"{above} {written}")
        is_supplied = any(
            canonicalize_name(name) in (_supplied() if named else _ALWAYS_THERE) for name in names
        )
        above = "" if line else written
        if not line or line.startswith("--hash") or is_supplied:
            continue
        if not (found := _plain_requirement(line)):
            raise BadInput(
                f"requirements.txt, line {number}: {quoted(written)} is not allowed: give only a "
                "package's name and version, like scipy==1.14.1"
            )
        wanted.append(str(found))
    return wanted


@cache
def _supplied() -> set[str]:
    """gwhist and all that it needs on any system, which `pip freeze` lists too."""
    found, unread = set(_ALWAYS_THERE), list(_ALWAYS_THERE)
    while unread:
        with suppress(metadata.PackageNotFoundError):
            needs = (line for line in metadata.requires(unread.pop()) or () if "extra" not in line)
            new = {canonicalize_name(Requirement(line).name) for line in needs} - found
            found.update(new)
            unread += new
    return found


def missing_requirements(data: bytes) -> list[str]:
    """Those that this Python does not meet."""

    def is_met(wanted: Requirement) -> bool:
        found = metadata.distributions(name=wanted.name)
        return any(
            wanted.specifier.contains(installed.version, prereleases=True) for installed in found
        )

    return [line for line in parse_requirements(data) if not is_met(Requirement(line))]


def _plain_requirement(line: str) -> Requirement | None:
    try:
        found = Requirement(line)
    except (InvalidRequirement, RecursionError):
        return None
    # `===` takes any text, which pip could read as a path.
    is_odd = (
        found.url or found.marker or any(clause.operator == "===" for clause in found.specifier)
    )
    return None if is_odd or any(map(_ARCHIVE.search, (found.name, str(found)))) else found
