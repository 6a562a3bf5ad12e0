"""The parts of a running arena, which `startup` builds.

The other modules of this package are what can be done with it. Their plain functions block, and
belong on a thread; their coroutines belong on the arena's event loop.
"""

import asyncio
import secrets
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from gwhist_server.arena.access import (
    LOCAL_ORGANISER,
    ORGANISER_TOKEN,
    Caller,
    new_token,
    token_hash,
)
from gwhist_server.arena.boards import Boards
from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.inbox import Inbox
from gwhist_server.arena.live_settings import LiveSettings
from gwhist_server.arena.play_lock import PlayLock
from gwhist_server.arena.quotas import Quotas
from gwhist_server.arena.settings import Audience, Settings
from gwhist_server.concurrency.tasks import Supervisor
from gwhist_server.execution.executor import Executor
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.host import Host
from gwhist_server.model.errors import Unauthenticated
from gwhist_server.scheduling.scheduler import Scheduler
from gwhist_server.store import facts, sessions, staff, teams
from gwhist_server.store.database import Database


@dataclass(frozen=True)
class Arena:
    folder: DataFolder
    live_settings: LiveSettings
    is_private: bool
    """It serves one command, so other users of this machine may see nothing."""
    database: Database
    play_lock: PlayLock
    host: Host
    cache: BundleCache
    executor: Executor
    trials: Executor
    """Apart, so that a trial need not wait for a tournament's match to end."""
    scheduler: Scheduler
    boards: Boards
    inbox: Inbox
    quotas: Quotas
    tasks: Supervisor
    keys_in_use: Counter[bytes] = field(default_factory=Counter)
    """Of duels under way, whose first leg's record would give the second's cards away."""
    rescheduling: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while a tournament is started, resumed, stopped or corrected."""
    local_token: str = field(default_factory=new_token, repr=False)

    @property
    def settings(self) -> Settings:
        return self.live_settings.current

    def identify(self, token: str) -> Caller:
        results = self.settings.results
        if not token:
            return Caller(may_look=results == Audience.PUBLIC and not self.is_private)
        if self.is_local_token(token):
            return LOCAL_ORGANISER
        with self.database.read() as db:
            hashed = sessions.token_hash_of(db, token_hash(token)) or token_hash(token)
            known = partial(Caller, token_hash=hashed, is_session=hashed != token_hash(token))
            if team := teams.with_token(db, hashed):
                return known(
                    may_look=results != Audience.ORGANISER,
                    team_id=team.id,
                    team=team.name,
                    extension=team.extension,
                )
            if facts.get(db, ORGANISER_TOKEN) == hashed:
                return known(may_look=True, is_organiser=True)
            if name := staff.name_for(db, hashed):
                return known(may_look=True, staff=name)
        raise Unauthenticated(
            "this arena does not know that token: check it, or ask the organiser for a new one"
        )

    def is_local_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.local_token.encode())
