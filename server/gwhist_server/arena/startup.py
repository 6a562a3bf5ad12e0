"""Builds an arena's parts, and closes them in the right order."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from gwhist_server.arena.boards import Boards
from gwhist_server.arena.core import Arena
from gwhist_server.arena.folder import DataFolder, login_file
from gwhist_server.arena.inbox import Inbox
from gwhist_server.arena.play_lock import PlayLock
from gwhist_server.arena.quotas import TRIALS_AT_ONCE, Quotas
from gwhist_server.arena.rating_process import RatingProcess, rate_here
from gwhist_server.arena.scheduler_store import SchedulerStore
from gwhist_server.arena.settings import LiveSettings, Settings
from gwhist_server.concurrency.tasks import Supervisor
from gwhist_server.execution.cluster.connection import Connection
from gwhist_server.execution.cluster.executor import ClusterExecutor
from gwhist_server.execution.cores import default_jobs
from gwhist_server.execution.executor import Executor
from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.files.saving import write_private
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import BACKGROUND
from gwhist_server.model.errors import ArenaError
from gwhist_server.scheduling.attempts import RemoteLimits
from gwhist_server.scheduling.metrics import Metrics
from gwhist_server.scheduling.scheduler import Scheduler
from gwhist_server.store import bundles
from gwhist_server.store.database import Database
from gwhist_server.store.postgres import Postgres
from gwhist_server.store.sqlite import SQLite

_THREADS = 32

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_arena(
    folder: DataFolder,
    settings: Settings,
    *,
    is_private: bool,
    no_sandbox: bool = False,
    settings_file: Path | None = None,
) -> AsyncIterator[Arena]:
    """With `settings_file`, some settings follow it."""
    cluster = cluster_of(settings)
    folder.create()
    async with AsyncExitStack() as stack:
        stack.push_async_callback(_let_calls_end, asyncio.all_tasks())
        database = stack.enter_context(closing(database_of(folder, settings.db)))
        database.upgrade()
        _note_database(folder, settings.db, database)
        play_lock = stack.enter_context(closing(PlayLock(folder, database)))
        host, read_bundle = _host(folder, settings, no_sandbox), partial(bundles.chunks, database)
        cache = BundleCache(folder.cache.absolute(), read_bundle)
        pool = LocalPool(settings.jobs or default_jobs(), host, cache)
        trials = LocalPool(TRIALS_AT_ONCE, replace(host, nice=BACKGROUND.nice), cache)
        solver, tasks = RatingProcess(), Supervisor()
        for part in (pool, trials, solver):
            stack.push_async_callback(part.close)
        executor: Executor = pool
        if cluster:
            on_cluster = ClusterExecutor(cluster, pool, host, read_bundle)
            executor = await stack.enter_async_context(on_cluster.connected())
        limits = RemoteLimits(settings.wait_s, settings.startup_s, settings.grace_ms / 1000)
        scheduler = Scheduler(time.monotonic, executor, SchedulerStore(database), limits)
        rate = rate_here if is_private else solver.rate
        threads = ThreadPoolExecutor(_THREADS)
        stack.push_async_callback(asyncio.to_thread, threads.shutdown)
        stack.push_async_callback(tasks.cancel_all)  # While the workers can still be told.
        tasks.start("the scheduler", scheduler.run(), essential=True)
        yield Arena(
            folder=folder,
            live_settings=LiveSettings(settings, settings_file),
            is_private=is_private,
            database=database,
            play_lock=play_lock,
            host=host,
            cache=cache,
            executor=executor,
            trials=trials,
            scheduler=scheduler,
            boards=Boards(database, scheduler, rate, luck=settings.luck),
            inbox=Inbox(folder.inbox, is_durable=not is_private),
            quotas=Quotas(settings),
            metrics=Metrics(scheduler, executor),
            tasks=tasks,
            threads=threads,
        )


async def _let_calls_end(older: set[asyncio.Task[object]]) -> None:
    """gRPC's handlers outlive its `stop` by a moment, and print tracebacks if cancelled then."""
    if tasks := asyncio.all_tasks() - older:
        await asyncio.wait(tasks, timeout=0.5)


def cluster_of(settings: Settings) -> Connection | None:
    tls = settings.cluster_ca, settings.cluster_cert, settings.cluster_key
    return Connection(settings.cluster, *tls, settings.insecure) if settings.cluster else None


def database_of(folder: DataFolder, url: str | None) -> Database:
    note = folder.database_note
    if not url and note.exists():
        way_back = f"delete its {note.name}" if folder.database.exists() else "use another {data}"
        raise ArenaError(
            f"the arena of {folder.path} is in {note.read_text(encoding='utf-8').strip()}",
            f"name it with {{db}}, GWHIST_DB or the setting `db`. For SQLite, {way_back}",
        )
    return Postgres(url) if url else SQLite(folder.database)


def _note_database(folder: DataFolder, url: str | None, database: Database) -> None:
    if url and not folder.database_note.exists():
        if folder.database.exists():
            log.warning("Using %s. What is in %s is left aside.", database.label, folder.database)
        else:
            write_private(folder.database_note, database.label)


def _host(folder: DataFolder, settings: Settings, no_sandbox: bool) -> Host:
    secrets = filter(
        None, (folder.cache, folder.path, settings.tls_key, settings.cluster_key, login_file())
    )
    hidden = tuple(path.absolute() for path in secrets)
    return Host(
        settings.limits,
        settings.allow_requirements,
        hidden,
        settings.sandbox_paths,
        no_sandbox,
        hide_built_ins=bool(settings.hide_built_ins),
    )
