"""For whoever runs the arena: backups and metrics."""

import shutil
from collections.abc import Iterator

from prometheus_client import generate_latest

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.use_case import rpc
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.backup import copy_files, last_settings
from gwhist_server.arena.core import Arena
from gwhist_server.arena.folder import DataFolder
from gwhist_server.hosting.bundle import chunks_of
from gwhist_server.hosting.cleanup import scratch_folder, temporary_root


@rpc(Role.ORGANISER)
def back_up(arena: Arena, caller: Caller, request: pb.BackUpRequest) -> Iterator[pb.BackUpResponse]:
    roomiest = max(
        arena.folder.path, temporary_root(), key=lambda path: shutil.disk_usage(path).free
    )
    with scratch_folder(roomiest) as folder:
        (copy := DataFolder(folder / "copy")).create()
        settings = last_settings(arena.folder) if arena.is_private else arena.settings
        copy_files(arena.folder, settings, copy)
        with open(shutil.make_archive(str(copy.path), "zip", copy.path), "rb") as file:
            yield from (pb.BackUpResponse(files_chunk=chunk) for chunk in chunks_of(file))
        arena.database.copy_to(copy.database)
        with copy.database.open("rb") as file:
            yield from (pb.BackUpResponse(chunk=chunk) for chunk in chunks_of(file))


@rpc(Role.SPECTATOR)
async def get_metrics(
    arena: Arena, caller: Caller, request: pb.GetMetricsRequest
) -> pb.GetMetricsResponse:
    """A coroutine, because the scheduler's state is safe to read only on the loop."""
    return pb.GetMetricsResponse(text=generate_latest(arena.metrics).decode())
