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
from gwhist_server.store import bots, matches, state
from gwhist_server.store.database import Database

_TOURNAMENTS_KEPT = 4
ResultsAfter = Callable[[Connection, int], Iterable[Result]]


def update_tally(db: Connection, tally: Tally, results_after: ResultsAfter) -> Tally:
    if tally.epoch != (epoch := state.get(db, state.RESULTS_EPOCH)):
        tally.restart(epoch)
    tally.add(results_after(db, tally.last_id))
    return tally


def tally_of(db: Connection, tournament_id: int, tally: Tally | None = None) -> Tally:
    return update_tally(db, tally or Tally(), partial(matches.of_tournament, tournament_id))


class Board:
    """A tally, and what follows from it. That is stale when the tally or a bot has changed."""

    def __init__(self, rate: Callable[[Wins], Groups], *, rated_only: bool, raw: bool) -> None:
        self._rate, self._raw = rate, raw
        self.tally, self.lock = Tally(rated_only=rated_only), threading.Lock()
        self.updated_at = -1.0
        self.versions: Mapping[int, Version] = {}
        self.standings: GetTournamentResponse | None = None
        self._groups: Groups | None = None
        self._revision: object = None
        self._entered: Counter[str] = Counter()
        """Bots by team."""

    def update(self, db: Connection, results_after: ResultsAfter) -> None:
        began, tally = time.perf_counter(), update_tally(db, self.tally, results_after)
        revision = tally.epoch, tally.last_id, state.get(db, state.BOTS_EPOCH)
        if revision != self._revision:
            self.versions, self._groups, self.standings = bots.by_id(db), None, None
            entered = (v.team for v in self.versions.values() if v.is_entered and v.team)
            self._entered = Counter(entered)
        self._revision, self.updated_at = revision, began

    @property
    def groups(self) -> Groups:
        if self._groups is None:
            wins = self.tally.rated_wins if self._raw else self.tally.adjusted_wins
            self._groups = self._rate(wins)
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

    def __init__(self, database: Database, rate: Callable[[Wins], Groups], *, luck: bool):
        self._database, self._rate, self._luck = database, rate, luck
        self._lock = threading.Lock()
        self._by_rules: dict[tuple[str, bool], Board] = {}
        self._by_tournament: LRUCache[int, Board] = LRUCache(_TOURNAMENTS_KEPT)

    def of_rules(self, rules: str, *, raw: bool = False) -> AbstractContextManager[Board]:
        raw |= not self._luck
        board = self._by_rules.setdefault((rules, raw), Board(self._rate, rated_only=True, raw=raw))
        return self._using(board, partial(matches.official, rules))

    def of_tournament(self, tournament_id: int) -> AbstractContextManager[Board]:
        with self._lock:
            new = Board(self._rate, rated_only=False, raw=False)
            board = self._by_tournament.setdefault(tournament_id, new)
        return self._using(board, partial(matches.of_tournament, tournament_id))

    @contextmanager
    def _using(self, board: Board, results_after: ResultsAfter) -> Iterator[Board]:
        asked_at = time.perf_counter()
        with board.lock:
            if board.updated_at <= asked_at:  # Those who waited together share one update.
                with self._database.read() as db:
                    board.update(db, results_after)
            yield board
