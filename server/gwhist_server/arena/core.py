"""The parts of a running arena, which `startup` builds.

Plain functions that take an arena block, and belong on a thread. Coroutines belong on its loop.
"""

import secrets
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from gwhist_server.arena.access import Caller, new_token, token_hash
from gwhist_server.arena.boards import Boards
from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.inbox import Inbox
from gwhist_server.arena.play_lock import PlayLock
from gwhist_server.arena.quotas import Quotas
from gwhist_server.arena.settings import Audience, LiveSettings, Settings
from gwhist_server.concurrency.tasks import Supervisor
from gwhist_server.execution.executor import Executor
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.host import Host
from gwhist_server.model.errors import Unauthenticated
from gwhist_server.scheduling.metrics import Metrics
from gwhist_server.scheduling.scheduler import Scheduler
from gwhist_server.store import accounts, state, students
from gwhist_server.store.database import Database
from gwhist_server.store.students import team_acted_for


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
    metrics: Metrics
    tasks: Supervisor
    threads: ThreadPoolExecutor
    """For calls. They may wait for the loop, so they must not take the threads that it uses."""
    keys_in_use: Counter[bytes] = field(default_factory=Counter)
    """Of duels under way, whose first leg's record would give the second's cards away."""
    rescheduling: threading.Lock = field(default_factory=threading.Lock)
    """Held while a tournament is started, resumed, stopped or corrected."""
    site_urls: list[str] = field(default_factory=list)
    """One, once the site is up."""
    local_token: str = field(default_factory=new_token, repr=False)
    site_key: str = field(default_factory=new_token, repr=False)
    """With it the site says when a request arrived. It gives no role."""

    @property
    def settings(self) -> Settings:
        return self.live_settings.current

    def identify(self, token: str, called_at: float) -> Caller:
        settings = self.live_settings.refresh()
        caller = partial(Caller, called_at=called_at, deadline=settings.deadline_with(""))
        if not token:
            return caller(sees_results=settings.results == Audience.PUBLIC and not self.is_private)
        if self.is_local_token(token):
            return caller(is_organiser=True, is_local=True)
        with self.database.read() as db:
            hashed = accounts.token_hash_of(db, token_hash(token)) or token_hash(token)
            caller = partial(caller, token_hash=hashed, is_session=hashed != token_hash(token))
            student = students.with_token(db, hashed)
            if (team := team_acted_for(db, hashed)) or student:
                return caller(
                    team_id=team.id if team else None,
                    team=team.name if team else "",
                    student_id=student.id if student else None,
                    student=str(student.member) if student else "",
                    deadline=settings.deadline_with(team.extension if team else ""),
                    sees_results=settings.results != Audience.ORGANISER,
                )
            if state.get(db, state.ORGANISER_TOKEN) == hashed:
                return caller(is_organiser=True)
            for staff in accounts.all_staff(db):
                if staff.token_hash == hashed:
                    return caller(staff=staff.name, is_tutor=staff.tutor)
        remedy = "check it, or ask the organiser for a new one"
        raise Unauthenticated("this arena does not know that token", remedy)

    def is_local_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.local_token.encode())
