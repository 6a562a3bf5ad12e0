"""One running arena: its store, its scheduler and its caches.

The other modules of this package are what can be done with it. Their plain functions block, and
belong on a thread; their coroutines belong on the arena's event loop.
"""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing

from gwhist_server.arena.access import (
    LOCAL_ORGANISER,
    ORGANISER_TOKEN,
    Caller,
    new_token,
    token_hash,
)
from gwhist_server.arena.boards import Boards
from gwhist_server.arena.folder import DataFolder, login_file, write_private
from gwhist_server.arena.loop_lag import LoopLag
from gwhist_server.arena.quotas import Quotas
from gwhist_server.arena.settings import Audience, Settings
from gwhist_server.errors import ArenaError, Unauthenticated
from gwhist_server.hosting.host import Host
from gwhist_server.store import facts, teams
from gwhist_server.store.database import Database
from gwhist_server.store.postgres import Postgres
from gwhist_server.store.sqlite import SQLite
from gwhist_server.tournament.cluster.dask_link import Dask
from gwhist_server.tournament.cluster.members import Cluster
from gwhist_server.tournament.conduct import Conductor
from gwhist_server.tournament.cores import default_jobs
from gwhist_server.tournament.pool import Pool
from gwhist_server.tournament.scheduler import Scheduler

log = logging.getLogger(__name__)


class Arena:
    def __init__(
        self, folder: DataFolder, settings: Settings, cleanup: ExitStack, *, no_sandbox: bool
    ) -> None:
        folder.create()
        self.folder = folder
        self.settings = settings
        self.database = _open_database(folder, settings.db, cleanup)
        secret_paths = filter(
            None, (folder.path, settings.tls_key, settings.cluster_key, login_file())
        )
        self.host = Host(
            folder.cache.absolute(),
            settings.limits,
            settings.allow_requirements,
            hidden=tuple(path.absolute() for path in secret_paths),
            shared=settings.sandbox_paths,
            no_sandbox=no_sandbox,
        )
        self.boards = Boards(self.database)
        self.loop_lag = LoopLag()
        self.quotas = Quotas(settings)
        conductor = Conductor(self.database, self.host, settings.grace_ms / 1000)
        self.scheduler = Scheduler(conductor, Pool(settings.jobs or default_jobs()))
        self.keys_in_use: Counter[bytes] = Counter()
        """Of duels under way, whose first leg's record would give the second's cards away."""
        self.local_token = new_token()
        self.is_private = False
        """It serves one command, so other users of this machine may see nothing."""
        self._scheduling = asyncio.create_task(self.scheduler.run())
        self._cleanup = cleanup
        self._claimed = False

    def identify(self, token: str) -> Caller:
        results = self.settings.results
        if not token:
            return Caller(may_look=results == Audience.PUBLIC and not self.is_private)
        if self.is_local_token(token):
            return LOCAL_ORGANISER
        with self.database.read() as db:
            if team := teams.with_token(db, token_hash(token)):
                may_look = results != Audience.ORGANISER
                return Caller(
                    may_look, team_id=team.id, team=team.name, token_hash=token_hash(token)
                )
            if facts.get(db, ORGANISER_TOKEN) == token_hash(token):
                return Caller(may_look=True, is_organiser=True)
        raise Unauthenticated(
            "this arena does not know that token: check it, or ask the organiser for a new one"
        )

    def is_local_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.local_token.encode())

    async def stop_playing(self) -> None:
        """Call off the matches in progress. Do this before closing bots' connections."""
        self._scheduling.cancel()
        await asyncio.wait([self._scheduling])

    def claim_play(self) -> None:
        """Become the one process that plays this folder's matches, until the arena closes."""
        if self._claimed:
            return
        from filelock import FileLock, Timeout  # Looking at results needs no lock.

        lock = FileLock(self.folder.play_lock, timeout=0, thread_local=False)
        try:
            self._cleanup.enter_context(lock)
        except Timeout:
            raise ArenaError(
                f"another gwhist is already playing matches for {self.folder.path}: wait for it, "
                "stop it, or choose another folder with --data"
            ) from None
        self.database.claim()
        if self.settings.db:
            write_private(self.folder.database_note, self.database.label)
        self._claimed = True


def _open_database(folder: DataFolder, url: str | None, cleanup: ExitStack) -> Database:
    note = folder.database_note
    if not url and note.exists():
        way_back = f"delete {note}" if folder.database.exists() else "use another --data"
        raise ArenaError(
            f"the arena of {folder.path} is in {note.read_text(encoding='utf-8').strip()}: name it "
            f"with --db, GWHIST_DB or the setting `db`. For SQLite, {way_back}"
        )
    database = cleanup.enter_context(closing(Postgres(url) if url else SQLite(folder.database)))
    database.upgrade()
    if url and not note.exists() and folder.database.exists():
        log.warning("Using %s. What is in %s is left aside.", database.label, folder.database)
    elif url and not note.exists():
        write_private(note, database.label)
    return database


def dask_of(settings: Settings) -> Dask | None:
    tls = settings.cluster_ca, settings.cluster_cert, settings.cluster_key
    return Dask(settings.cluster, *tls) if settings.cluster else None


@asynccontextmanager
async def open_arena(
    folder: DataFolder, settings: Settings, *, no_sandbox: bool = False
) -> AsyncIterator[Arena]:
    dask = dask_of(settings)
    async with AsyncExitStack() as stack:
        arena = Arena(folder, settings, stack.enter_context(ExitStack()), no_sandbox=no_sandbox)
        stack.push_async_callback(arena.stop_playing)
        if dask:
            cluster = Cluster(dask, arena.host, arena.scheduler.wake)
            arena.scheduler.cluster = await stack.enter_async_context(cluster.attached())
            stack.push_async_callback(arena.stop_playing)  # While the workers can still be told.
        yield arena
