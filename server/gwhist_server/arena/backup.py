"""A copy of everything that the arena cannot make again."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.store.bundles import CHUNK_BYTES


def back_up(arena: Arena, caller: Caller, request: pb.BackUpRequest) -> Iterator[pb.BackUpResponse]:
    caller.require_organiser()
    arena.host.cache.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arena.host.cache, prefix="backup-") as folder:
        copy = Path(folder) / "gwhist.db"
        arena.database.copy_to(copy)
        with copy.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield pb.BackUpResponse(chunk=chunk)
