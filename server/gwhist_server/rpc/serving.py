"""An arena that stays up, for bots and tools on any machine."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from functools import partial
from typing import NamedTuple

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from gwhist.v1.arena_pb2 import GetMetricsRequest, GetRatingsRequest, GetTournamentRequest
from gwhist_server.arena import remote
from gwhist_server.arena.access import LOCAL_ORGANISER
from gwhist_server.arena.core import Arena, open_arena
from gwhist_server.arena.folder import DataFolder, Endpoint
from gwhist_server.arena.ladder import run_ladder
from gwhist_server.arena.metrics import get_metrics
from gwhist_server.arena.rating_process import RatingProcess
from gwhist_server.arena.ratings import get_ratings, keep_fresh
from gwhist_server.arena.settings import Settings
from gwhist_server.arena.tournaments import get_tournament, resume_all
from gwhist_server.errors import NotFound
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.referee import service
from gwhist_server.rpc.arena_service import SERVICE, add_arena
from gwhist_server.rpc.listening import credentials_for, listen
from gwhist_server.tournament import cache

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


@asynccontextmanager
async def serving(
    folder: DataFolder, settings: Settings, *, no_sandbox: bool
) -> AsyncIterator[Addresses]:
    credentials = credentials_for(settings)
    _allow_many_connections()
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    async with AsyncExitStack() as stack:
        arena = await stack.enter_async_context(open_arena(folder, settings, no_sandbox=no_sandbox))
        arena.claim_play()
        cache.sweep(arena.host)
        server = await _build_server(arena)
        address = listen(server, settings.listen, credentials)
        # Commands on this machine come in by a port of their own, whatever the public one needs.
        local = Endpoint(
            listen(server, "127.0.0.1:0", None), arena.local_token, arena.database.label
        )
        solver = stack.enter_context(closing(RatingProcess()))
        arena.boards.rate = solver.rate
        await _warm_up(arena)
        stack.callback(asyncio.create_task(keep_fresh(arena)).cancel)
        stack.callback(asyncio.create_task(arena.loop_lag.measure()).cancel)
        await resume_all(arena)
        await server.start()
        stack.push_async_callback(server.stop, _FLUSH_S)
        stack.push_async_callback(arena.stop_playing)
        folder.publish(local)
        stack.callback(folder.endpoint_file.unlink, missing_ok=True)
        if settings.ladder:
            stack.callback(asyncio.create_task(run_ladder(arena)).cancel)
        yield Addresses(address, local.address)
        log.info("Stopping. Matches in progress will be played again.")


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


async def _warm_up(arena: Arena) -> None:
    """Do the slow first-time work before anyone is waiting for it."""
    get_ratings(arena, LOCAL_ORGANISER, GetRatingsRequest())
    with suppress(NotFound):
        get_tournament(arena, LOCAL_ORGANISER, GetTournamentRequest())
    await get_metrics(arena, LOCAL_ORGANISER, GetMetricsRequest())
    gc.freeze()  # Every full collection would otherwise stall the loop to walk the libraries.
    if arena.host.no_sandbox:
        log.warning("There is no sandbox: submitted bots can do whatever this user can.")
    elif problem := await asyncio.to_thread(sandbox_problem):
        log.warning("Submissions will be refused, because %s. Remote bots can play.", problem)


def _allow_many_connections() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource  # Windows has neither the module nor the limit.

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 65_536), hard))
