"""Leaderboards and standings, kept up to date by adding only the results that are new."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

from sqlalchemy import Connection

from gwhist.v1.arena_pb2 import GetTournamentResponse, Rating
from gwhist_server.model.match import Result
from gwhist_server.model.version import Version
from gwhist_server.pairing.ladder import ENOUGH_OPPONENTS
from gwhist_server.pairing.tally import Tally
from gwhist_server.rating.model import Groups, Skill, Wins
from gwhist_server.store import bots, counting, matches
from gwhist_server.store.database import Database

_TOURNAMENTS_KEPT = 4
_MAX_VERSIONS_ON_A_SMALL_BOARD = 40


class Board:
    """A tally, and the ratings that follow from it."""

    def __init__(self, rate: Callable[[Wins], Groups], *, rated_only: bool, raw: bool) -> None:
        self._rate, self._raw = rate, raw
        self.tally = Tally(rated_only=rated_only)
        self.standings: GetTournamentResponse | None = None
        """A tournament's, kept until its results change."""
        self.allow_stale = False
        """Its ratings may be older than its tally, until `catch_up` is next called."""
        self._groups: Groups | None = None
        self._rated_up_to = 0
        self.versions: Mapping[int, Version] = {}
        self._snapshot = ""
        self._entered: Counter[str] = Counter()
        """Bots by team."""
        self.lock = threading.Lock()

    def read(self, db: Connection, results_after: Callable[[int], Iterable[Result]]) -> None:
        tally, before = self.tally, self.tally.last_id
        if tally.epoch != (epoch := counting.epoch(db)):
            tally.restart(epoch)
            self._groups = self.standings = None
        tally.add(results_after(tally.last_id))
        if tally.last_id != before:
            self.standings = None
        if (snapshot := bots.snapshot(db)) != self._snapshot:
            self.versions, self._snapshot, self.standings = bots.by_id(db), snapshot, None
            self._entered = Counter(
                v.team for v in self.versions.values() if v.is_entered and v.team
            )

    @property
    def _wins(self) -> Wins:
        return self.tally.rated_wins if self._raw else self.tally.adjusted_wins

    @property
    def groups(self) -> Groups:
        if self._groups is None or (
            self._rated_up_to != self.tally.last_id and not self.allow_stale
        ):
            self._groups, self._rated_up_to = self._rate(self._wins), self.tally.last_id
        return self._groups

    def catch_up(self) -> None:
        """Call this without the lock: readers go on while the ratings are solved."""
        with self.lock:
            epoch, up_to = self.tally.epoch, self.tally.last_id
            if self._groups is not None and up_to == self._rated_up_to:
                return
            wins = dict(self._wins)
        groups = self._rate(wins)
        with self.lock:
            if epoch == self.tally.epoch and up_to >= self._rated_up_to:
                self._groups, self._rated_up_to = groups, up_to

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
        self._rate, self._luck = rate, luck
        self._database = database
        self._lock = threading.Lock()
        self._by_rules: dict[tuple[str, bool], Board] = {}
        self._by_tournament: OrderedDict[int, Board] = OrderedDict()

    def catch_up(self, rules: str) -> None:
        with self.of_rules(rules) as board:
            pass
        board.catch_up()

    @contextmanager
    def of_rules(
        self, rules: str, *, raw: bool = False, allow_stale: bool = False
    ) -> Iterator[Board]:
        """With `allow_stale`, a large board's ratings may be a few seconds old."""
        allow_stale &= not raw  # `catch_up` keeps only the usual board fresh.
        raw |= not self._luck
        with self._lock:
            new = Board(self._rate, rated_only=True, raw=raw)
            board = self._by_rules.setdefault((rules, raw), new)
        with board.lock:
            with self._database.read() as db:
                board.read(db, partial(matches.official_results, db, rules))
            board.allow_stale = allow_stale and len(board.versions) > _MAX_VERSIONS_ON_A_SMALL_BOARD
            yield board

    @contextmanager
    def of_tournament(self, tournament_id: int) -> Iterator[Board]:
        with self._lock:
            board = self._by_tournament.setdefault(
                tournament_id, Board(self._rate, rated_only=False, raw=False)
            )
            self._by_tournament.move_to_end(tournament_id)
            if len(self._by_tournament) > _TOURNAMENTS_KEPT:
                self._by_tournament.popitem(last=False)
        with board.lock:
            with self._database.read() as db:
                board.read(db, partial(matches.tournament_results, db, tournament_id))
            yield board
