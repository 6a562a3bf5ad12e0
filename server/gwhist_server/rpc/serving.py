"""An arena that stays up, for bots and tools on any machine."""

import asyncio
import gc
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from gwhist.v1.arena_pb2 import GetRatingsRequest, GetTournamentRequest
from gwhist_server.api.ratings import get_ratings
from gwhist_server.api.standings import get_tournament
from gwhist_server.arena import remote
from gwhist_server.arena.access import Caller
from gwhist_server.arena.backup import note_settings
from gwhist_server.arena.core import Arena
from gwhist_server.arena.folder import DataFolder, Endpoint
from gwhist_server.arena.schedule import resume_all, run_ladder
from gwhist_server.arena.settings import Settings
from gwhist_server.arena.startup import open_arena
from gwhist_server.arena.submissions import resume_submissions
from gwhist_server.files.saving import write_private
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.errors import NotFound
from gwhist_server.referee import service
from gwhist_server.rpc.arena_service import add_arena
from gwhist_server.rpc.client import SERVICE
from gwhist_server.rpc.listening import credentials_for, listen

_OPTIONS = [
    *service.SERVER_OPTIONS,
    # Notice a dead bot within seconds, however long it has been idle.
    ("grpc.keepalive_time_ms", 5_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.max_connection_idle_ms", 300_000),
]
_FLUSH_S = 0.5
_THREADS = 32

log = logging.getLogger(__name__)


class Addresses(NamedTuple):
    public: str
    local: str
    """Plain text, on loopback."""
    site_key: str
    wheels: Path
    on_site: Callable[[str], None]
    """Tells the arena its site's URL."""


@asynccontextmanager
async def serving(
    folder: DataFolder, settings: Settings, *, no_sandbox: bool, file: Path | None = None
) -> AsyncIterator[Addresses]:
    credentials = credentials_for(settings)
    _allow_many_connections()
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    async with AsyncExitStack() as stack:
        opened = open_arena(
            folder,
            settings,
            is_private=False,
            no_sandbox=no_sandbox,
            settings_file=file or folder.settings,
        )
        arena = await stack.enter_async_context(opened)
        arena.play_lock.claim()
        note_settings(folder, settings)
        arena.live_settings.on_change = partial(note_settings, folder)
        await arena.cache.sweep()
        server = await _build_server(arena)
        address = listen(server, settings.listen, credentials)
        # Commands on this machine come in by a port of their own, whatever the public one needs.
        local = Endpoint(
            listen(server, "127.0.0.1:0", None), arena.local_token, arena.database.label
        )
        await asyncio.to_thread(_warm_up, arena)
        arena.tasks.keep_running("measuring loop lag", arena.metrics.measure_loop_lag)
        await resume_all(arena)
        await resume_submissions(arena)
        arena.tasks.keep_running("the ladder", partial(run_ladder, arena))
        await server.start()
        stack.push_async_callback(server.stop, _FLUSH_S)
        # Matches stop before connections close, or a remote bot would forfeit.
        stack.push_async_callback(arena.tasks.cancel_all)
        write_private(folder.endpoint_file, json.dumps(local._asdict()))
        stack.callback(folder.endpoint_file.unlink, missing_ok=True)
        with arena.tasks.stopping_on_failure():
            yield Addresses(
                address,
                local.address,
                arena.site_key,
                folder.wheels.absolute(),
                arena.site_urls.append,
            )
        log.info("Stopping. Any matches in progress will be played again.")


async def _build_server(arena: Arena) -> grpc.aio.Server:
    server = grpc.aio.server(options=_OPTIONS)
    add_arena(server, arena)
    service.add_referee(server, partial(remote.admit, arena))
    names = [SERVICE.full_name, service.SERVICE_NAME]
    checks = health.aio.HealthServicer()
    for name in ("", *names):
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    reflection.enable_server_reflection(
        [*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    return server


def _warm_up(arena: Arena) -> None:
    """Do the slow first-time work before anyone is waiting for it."""
    get_ratings(arena, Caller(), GetRatingsRequest())
    with suppress(NotFound):
        get_tournament(arena, Caller(), GetTournamentRequest())
    gc.freeze()  # Or each full collection would stall the loop for 50 ms, in the libraries.
    if arena.host.no_sandbox:
        log.warning("There is no sandbox: submitted bots can do whatever this user can.")
    elif problem := sandbox_problem():
        log.warning("Submissions will be refused, because %s. Remote bots can play.", problem)


def _allow_many_connections() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource  # Windows has neither the module nor the limit.

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 65_536), hard))
