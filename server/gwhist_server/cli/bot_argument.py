"""Reads a BOT argument: a path and its parameters, or the name of a built-in or an entrant."""

import json
import os
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from gwhist.v1.arena_pb2 import BotChoice, GetIdentityRequest, UploadBundleRequest
from gwhist_bots import BUILT_INS
from gwhist_server.cli.parameters import Parameters, name_with, parse_parameters
from gwhist_server.hosting.bundle import Bundle, chunks_of, pack
from gwhist_server.model.errors import BadInput, NotFound
from gwhist_server.model.limits import LARGEST, Limits
from gwhist_server.model.names import script_name, slug
from gwhist_server.model.text import printable, quoted
from gwhist_server.model.version import Source, Version
from gwhist_server.rpc.client import Client


class BotPath(NamedTuple):
    path: Path
    parameters: Parameters


def path_in(argument: str) -> BotPath | None:
    """None if the argument is a name, perhaps with its @VERSION."""
    if printable(argument) != argument or not argument:
        raise BadInput(f"{quoted(argument)} cannot be a bot's name or path")
    whole = os.path.expanduser(argument)
    if argument.lower() in BUILT_INS:
        return None
    if os.path.exists(whole):
        return BotPath(Path(whole), {})
    # A folder's name or a value may hold an @ too.
    for at in reversed([found.start() for found in re.finditer("@", whole)]):
        before, after = whole[:at], whole[at + 1 :]
        is_path = os.path.exists(before) and before.lower() not in BUILT_INS
        if is_path and ("=" in after or not _is_plain_name(before)):
            return BotPath(Path(before), parse_parameters(after))
    name, _, after = argument.partition("@")
    if "=" in after and name.lower() in BUILT_INS:
        raise BadInput(f"{name} is a built-in, and takes no parameters: subclass it in a file")
    if "=" in after or not _is_plain_name(name):
        missing = name if "=" in after else argument
        raise NotFound(f"there is no file or folder {missing} (looking from {Path.cwd()})")
    return None


def split_bots(text: str) -> list[str]:
    """A list with commas. In `a.py@x=1,y=2,greedy`, `y=2` is a parameter and no bot."""
    if os.path.exists(os.path.expanduser(text)):
        return [text]
    bots = list(filter(None, map(str.strip, re.split(r",(?!\s*\w+\s*=)", text))))
    if not bots:
        raise BadInput(f"{quoted(text)} names no bot")
    return bots


def _is_plain_name(text: str) -> bool:
    """A bot that has a namesake is shown as NAME.ID, and a purged one as removed.vID."""
    return Path(text).name == text and bool(re.fullmatch(r"(\.v?\d+)?", Path(text).suffix))


def name_from_path(path: Path) -> str:
    whole = Path(os.path.abspath(path))
    return slug(whole.name if whole.is_dir() else whole.stem)


@dataclass(frozen=True)
class Packed:
    path: Path
    bundle: Bundle
    archive: IO[bytes]
    parameters: Parameters

    @property
    def name(self) -> str:
        return self.bundle.manifest.name or name_from_path(self.path)

    @property
    def guest_name(self) -> str:
        return name_with(self.name, self.parameters)

    def read(self, name: str) -> bytes:
        """One of its files, or nothing."""
        with zipfile.ZipFile(self.archive) as files:
            return files.read(name) if name in files.namelist() else b""

    @property
    def origin(self) -> str:
        is_script = self.path.is_file() and self.path.suffix.lower() == ".py"
        return os.path.abspath(self.path) if is_script else ""

    def chunks(self) -> Iterator[bytes]:
        return chunks_of(self.archive)

    def version(self, *, sandboxed: bool = False) -> Version:
        origin = "" if sandboxed else self.origin
        return Version(
            self.name,
            Source.PATH,
            self.bundle.digest,
            file_name=script_name(self.origin),
            sandboxed=sandboxed,
            origin=origin,
        )


def limits_of(client: Client) -> Limits:
    rules = client.GetIdentity(GetIdentityRequest())
    return Limits(unpacked_mb=rules.unpacked_mb, files=rules.files)


@contextmanager
def packed(bot: BotPath, client: Client | None = None) -> Iterator[Packed]:
    """With a client, what its arena would refuse for size is refused before it is packed."""
    limits = limits_of(client) if client else LARGEST
    with tempfile.TemporaryFile() as archive:
        source = Path(os.path.abspath(bot.path))
        written = json.dumps(bot.parameters).encode() if bot.parameters else b""
        bundle = pack(source, archive, limits, parameters=written)
        yield Packed(bot.path, bundle, archive, bot.parameters)


def choose(client: Client, argument: str) -> BotChoice:
    """Uploads the bot if it is a path."""
    if (path := path_in(argument)) is None:
        return BotChoice(name=argument)
    with packed(path, client) as bot:
        response = client.UploadBundle(UploadBundleRequest(chunk=chunk) for chunk in bot.chunks())
        return BotChoice(name=bot.guest_name, bundle=response.bundle, origin=bot.origin)
