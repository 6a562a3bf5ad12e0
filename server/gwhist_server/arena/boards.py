"""Leaderboards and standings, kept up to date by adding only the results that are new."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import pairwise

from cachetools import LRUCache
from sqlalchemy import Connection

from gwhist.v1.arena_pb2 import GetTournamentResponse, Rating
from gwhist_server.model.match import Result
from gwhist_server.model.version import Version
from gwhist_server.pairing.ladder import ENOUGH_OPPONENTS
from gwhist_server.pairing.tally import Tally
from gwhist_server.rating.model import Groups, Skill, Wins
from gwhist_server.scheduling.scheduler import Scheduler
from gwhist_server.store import bots, matches, state
from gwhist_server.store.database import Database

_TOURNAMENTS_KEPT = 4
_LAG, _QUICK_S = 20, 0.05
"""While matches are in play, a leaderboard that is slow to solve waits so many times as long."""
ResultsAfter = Callable[[Connection, int], Iterable[Result]]


def tally_of(db: Connection, tournament_id: int) -> Tally:
    tally = Tally()
    tally.add(matches.of_tournament(tournament_id, db, 0))
    return tally


class Board:
    """A tally, and what follows from it."""

    def __init__(self, rate: Callable[[Wins], Groups], *, rated_only: bool, raw: bool) -> None:
        self._rate, self._raw = rate, raw
        self.tally, self.lock = Tally(rated_only=rated_only), threading.Lock()
        self.versions: Mapping[int, Version] = {}
        self.standings: GetTournamentResponse | None = None
        self._groups: Groups | None = None
        self._epochs: tuple[str | None, str | None] = None, None
        self._solved_until = 0.0
        self._entered: Counter[str] = Counter()
        """Bots by team."""

    def update(self, db: Connection, results_after: ResultsAfter, *, may_lag: bool) -> None:
        """It is stale if an epoch has changed, or there is a new result that it must not lack."""
        epochs = state.get(db, state.RESULTS_EPOCH), state.get(db, state.BOTS_EPOCH)
        if epochs[0] != self._epochs[0]:
            self.tally, self._groups = Tally(rated_only=self.tally.rated_only), None
        if epochs != self._epochs:
            self.versions, self.standings, self._epochs = bots.by_id(db), None, epochs
            self._entered = Counter(
                v.team for v in self.versions.values() if v.is_entered and v.team
            )
        elif may_lag and time.monotonic() < self._solved_until:
            return
        seen = self.tally.last_id
        self.tally.add(results_after(db, seen))
        if self.tally.last_id != seen:
            self._groups = self.standings = None

    @property
    def groups(self) -> Groups:
        if self._groups is None:
            began, tally = time.monotonic(), self.tally
            self._groups = self._rate(tally.rated_wins if self._raw else tally.adjusted_wins)
            self._solved_until = began + _LAG * (time.monotonic() - began - _QUICK_S)
        return self._groups

    def skill(self, version_id: int) -> Skill | None:
        return next((group[version_id] for group in self.groups if version_id in group), None)

    def ranking(self, shown: Iterable[Version]) -> list[Rating]:
        """Those of these versions that have a rating, by group and then best first."""
        by_id = {version.id: version for version in shown}
        groups = [{n: group[n] for n in group if n in by_id} for group in self.groups]
        groups = sorted(filter(None, groups), key=len, reverse=True)
        field = sum(map(len, groups))
        rows = []
        for number, skills in enumerate(groups, 1):
            order = sorted(skills, key=lambda n: (-round(skills[n].rating, 9), by_id[n].name))
            close = {n for n, below in pairwise(order) if skills[n].close_to(skills[below])}
            for rank, version_id in enumerate(order, 1):
                row = self.rating(by_id[version_id], skills[version_id], field)
                row.rank, row.group, row.close_to_next = rank, number, version_id in close
                rows.append(row)
        return rows

    def rating(self, version: Version, skill: Skill, field: int) -> Rating:
        totals = self.tally.totals[version.id]
        opponents = {self.versions[other].bot_id for other in self.tally.matches[version.id]}
        rivals = field - max(1, self._entered[version.team])  # The ladder keeps teammates apart.
        return Rating(
            name=version.name,
            version=version.label,
            team=version.team,
            remote=version.is_remote,
            mu=skill.mu,
            sigma=skill.sigma,
            rating=skill.rating,
            hands=totals.hands,
            hands_won=totals.hands_won,
            faults=totals.faults,
            provisional=len(opponents) < max(1, min(ENOUGH_OPPONENTS, rivals)),
        )


class Boards:
    """A board is locked for as long as it is in use."""

    def __init__(
        self,
        database: Database,
        scheduler: Scheduler,
        rate: Callable[[Wins], Groups],
        *,
        luck: bool,
    ) -> None:
        self._database, self._scheduler, self._rate, self._luck = database, scheduler, rate, luck
        self._lock = threading.Lock()
        self._by_rules: dict[tuple[str, bool], Board] = {}
        self._by_tournament: LRUCache[int, Board] = LRUCache(_TOURNAMENTS_KEPT)

    def of_rules(self, rules: str, *, raw: bool = False) -> AbstractContextManager[Board]:
        raw |= not self._luck
        board = self._by_rules.setdefault((rules, raw), Board(self._rate, rated_only=True, raw=raw))
        return self._using(board, partial(matches.official, rules), self._scheduler.running > 0)

    def of_tournament(self, tournament_id: int) -> AbstractContextManager[Board]:
        with self._lock:
            new = Board(self._rate, rated_only=False, raw=False)
            board = self._by_tournament.setdefault(tournament_id, new)
        return self._using(board, partial(matches.of_tournament, tournament_id), may_lag=False)

    @contextmanager
    def _using(self, board: Board, results_after: ResultsAfter, may_lag: bool) -> Iterator[Board]:
        with board.lock:
            with self._database.read() as db:
                board.update(db, results_after, may_lag=may_lag)
            yield board
