"""A match that is to be played, and where such matches come from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from gwhist_server.model.format import Format
from gwhist_server.model.record import Fault, MatchKind, Record
from gwhist_server.store import matches
from gwhist_server.store.tournaments import Contestant


@dataclass(eq=False)
class Booking:
    contestants: tuple[Contestant, Contestant]
    format: Format
    kind: MatchKind
    seed: str | None = None
    cycle: int | None = None
    no_shows: tuple[Fault, ...] = ()
    """If there are any, the match is recorded without being played."""
    failures: int = 0
    postponements: int = 0
    workers_lost: int = 0
    stays_home: bool = False
    """It is not for the cluster."""

    @property
    def version_ids(self) -> tuple[int, int]:
        return self.contestants[0].version.id, self.contestants[1].version.id

    @property
    def remote_ids(self) -> list[int]:
        return [one.version.id for one in self.contestants if one.is_remote]

    @property
    def needs_worker(self) -> bool:
        return not self.no_shows and len(self.remote_ids) < 2

    @property
    def needs_sandbox(self) -> bool:
        return any(one.sandboxed for one in self.contestants)


class Vacancies(NamedTuple):
    """Whether a cluster has a free slot."""

    any: bool
    with_sandbox: bool


@dataclass(frozen=True)
class Openings:
    """What could start now."""

    worker: bool
    """On this machine."""
    online: Set[int]
    """The version ids of the remote bots that are connected."""
    free: Set[int]
    """Those of them that are not in a match."""

    cluster: Vacancies | None = None
    """If there is one, it plays all matches between hosted bots."""

    def has_worker_for(self, pair: Sequence[Contestant]) -> bool:
        remote = sum(one.is_remote for one in pair)
        if remote or self.cluster is None:
            return self.worker or remote == 2
        return self.cluster.with_sandbox if any(one.sandboxed for one in pair) else self.cluster.any

    def suit(self, booking: Booking) -> bool:
        has_worker = self.worker if booking.stays_home else self.has_worker_for(booking.contestants)
        return has_worker and all(version_id in self.free for version_id in booking.remote_ids)


class Source(ABC):
    """A tournament, the ladder or the practice queue. All but `save` runs on the event loop."""

    @abstractmethod
    def take(self, openings: Openings) -> Booking | None:
        """A match that can start now."""

    @abstractmethod
    def put_back(self, booking: Booking) -> None:
        """It was not played, and is to be tried again."""

    @abstractmethod
    def finished(self, booking: Booking, record: Record, match_id: int | None) -> None:
        """It was played; without an id, its result was no longer wanted."""

    def save(self, db: Connection, booking: Booking, record: Record) -> int | None:
        # A commit can succeed though its connection is lost. A secret key names one match.
        if booking.seed is None and (match_id := matches.with_key(db, record.key)):
            return match_id
        return matches.add(db, record, booking.version_ids, booking.kind)
