"""A copy of everything that the arena cannot make again."""

import shutil
from collections.abc import Iterator

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.hosting.bundle import chunks_of
from gwhist_server.hosting.cleanup import scratch_folder, temporary_root


def back_up(arena: Arena, caller: Caller, request: pb.BackUpRequest) -> Iterator[pb.BackUpResponse]:
    caller.require_organiser()
    roomiest = max(arena.folder.path, temporary_root(), key=lambda one: shutil.disk_usage(one).free)
    with scratch_folder(roomiest) as folder:
        copy = folder / "gwhist.db"
        arena.database.copy_to(copy)
        with copy.open("rb") as file:
            for chunk in chunks_of(file):
                yield pb.BackUpResponse(chunk=chunk)
