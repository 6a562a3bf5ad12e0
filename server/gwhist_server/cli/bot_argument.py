"""Reads a BOT argument: a path, a built-in's name or an entrant's."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from gwhist.v1.arena_pb2 import BotChoice, GetIdentityRequest, UploadBundleRequest
from gwhist_bots import BUILT_INS
from gwhist_server.errors import BadInput, NotFound
from gwhist_server.hosting.bundle import Bundle, chunks_of, pack
from gwhist_server.model.limits import Limits
from gwhist_server.model.version import Source, Version
from gwhist_server.rpc.client import Client
from gwhist_server.text import printable, quoted, slug

# Without an arena, these only stop a slip, such as naming a home folder.
_LARGEST = Limits(unpacked_mb=4_096, files=100_000)


def path_in(argument: str) -> Path | None:
    """None if the argument is a name."""
    if printable(argument) != argument or not argument:
        raise BadInput(f"{quoted(argument)} cannot be a bot's name or path")
    path = Path(os.path.expanduser(argument))
    if argument.lower() in BUILT_INS:
        return None
    if os.path.exists(path):
        return path
    if path.suffix or path.name != argument:
        raise NotFound(f"there is no file or folder {argument} (looking from {Path.cwd()})")
    return None


def name_from_path(path: Path) -> str:
    whole = Path(os.path.abspath(path))
    return slug(whole.name if whole.is_dir() else whole.stem)


@dataclass(frozen=True)
class Packed:
    path: Path
    bundle: Bundle
    archive: IO[bytes]

    @property
    def name(self) -> str:
        return self.bundle.manifest.name or name_from_path(self.path)

    @property
    def origin(self) -> str:
        is_script = self.path.is_file() and self.path.suffix.lower() == ".py"
        return os.path.abspath(self.path) if is_script else ""

    def chunks(self) -> Iterator[bytes]:
        return chunks_of(self.archive)

    def version(self, *, sandboxed: bool = False) -> Version:
        origin = "" if sandboxed else self.origin
        return Version(
            self.name, Source.PATH, self.bundle.digest, sandboxed=sandboxed, origin=origin
        )


@contextmanager
def packed(path: Path, client: Client | None = None, *, alone: bool = False) -> Iterator[Packed]:
    """With a client, what its arena would refuse for size is refused before it is packed."""
    rules = client.GetIdentity(GetIdentityRequest()) if client else None
    limits = (
        Limits(unpacked_mb=rules.unpacked_mb, files=rules.files)
        if rules and rules.files
        else _LARGEST
    )
    with tempfile.TemporaryFile() as archive:
        yield Packed(path, pack(Path(os.path.abspath(path)), archive, limits, alone=alone), archive)


def choose(client: Client, argument: str) -> BotChoice:
    """Uploads the bot if it is a path."""
    if (path := path_in(argument)) is None:
        return BotChoice(name=argument)
    with packed(path, client) as bot:
        response = client.UploadBundle(UploadBundleRequest(chunk=chunk) for chunk in bot.chunks())
        return BotChoice(name=bot.name, bundle=response.bundle, origin=bot.origin)
