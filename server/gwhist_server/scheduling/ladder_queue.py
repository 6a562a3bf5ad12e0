"""Rated matches between tournaments, chosen one at a time by the ladder's pairing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set

from gwhist_server.model.format import Format
from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.record import FaultKind, Outcome, Record
from gwhist_server.model.version import Version
from gwhist_server.pairing.ladder import Ladder, owner_of, rivals
from gwhist_server.rating.model import Groups
from gwhist_server.scheduling.queue import Capacity, PendingMatch
from gwhist_server.scheduling.store import Store

_MAX_NO_SHOWS = 3
"""In a row, after which a version is left out."""


class LadderQueue:
    """It is empty until `update` is called."""

    def __init__(self, store: Store) -> None:
        self.measures_luck = False
        self._store = store
        self._field: dict[int, Version] = {}
        self._format = Format()
        self._groups: Groups = []
        self._meetings: defaultdict[int, Counter[int]] = defaultdict(Counter)
        # Meetings as counted when a match began, because the ratings show it only later.
        self._begun: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._retries: list[PendingMatch] = []
        self._no_shows: Counter[int] = Counter()
        self._last_turns: Counter[str] = Counter()
        self._tries: Counter[str] = Counter()

    def update(
        self,
        format: Format,
        field: list[Version],
        groups: Groups,
        meetings: Mapping[int, Counter[int]],
        rated: Iterable[Version] = (),
    ) -> None:
        """`rated` has every version with a rating, earlier ones too."""
        self._tries = Counter(map(owner_of, rated))
        self._format, self._groups, self._meetings = format, groups, defaultdict(Counter)
        self._field = {bot.id: bot for bot in field if self._no_shows[bot.id] < _MAX_NO_SHOWS}
        for n in self._field:
            self._meetings[n] = meetings.get(n, Counter()) | self._begun[n]

    def has_work(self, online: Set[int]) -> bool:
        here = self._present(online)
        present = [self._field[n] for n in here]
        return any(bot.id in here and rivals(bot, present) for bot in self._ladder().unsettled())

    async def take(self, capacity: Capacity) -> PendingMatch | None:
        self._retries = [p for p in self._retries if {*p.match.remote_ids} <= capacity.online]
        retry = next((p for p in self._retries if capacity.allows(p.match)), None)
        if not (pending := retry or self._choose(capacity)):
            return None
        # The field may be out of date, so the store has the last word on who is still entered.
        gone = [n for n in pending.match.version_ids if not await self._store.is_entered(n)]
        for version_id in gone:
            self._field.pop(version_id, None)
        if not (gone or capacity.allows(pending.match)):
            return None
        if retry:
            self._retries.remove(retry)
        elif not gone:
            self._count(pending.match, 1)
        return None if gone else pending

    def put_back(self, pending: PendingMatch) -> None:
        self._retries.append(pending)

    def finished(self, pending: PendingMatch, record: Record, match_id: int | None) -> None:
        absent = {fault.side for fault in record.faults if fault.kind == FaultKind.NO_SHOW}
        for side, version_id in enumerate(pending.match.version_ids):
            self._no_shows[version_id] = self._no_shows[version_id] + 1 if side in absent else 0
            if self._no_shows[version_id] >= _MAX_NO_SHOWS:
                self._field.pop(version_id, None)
        if record.outcome == Outcome.WALKOVER:  # It does not use up the other bot's matches.
            self._count(pending.match, -1)

    def _choose(self, capacity: Capacity) -> PendingMatch | None:
        field, free = list(self._field.values()), self._present(capacity.free)
        # If a bot could not start against a free remote bot or itself, it could not against any.
        partners = [bot for bot in field if bot.is_remote and bot.id in free][:1]
        able = (v for v in field if any(capacity.allows(self._match(v, p)) for p in [*partners, v]))
        if not (available := {version.id for version in able} & free):
            return None
        ladder = self._ladder()
        for pair in ladder.pairs(available):
            if capacity.allows(match := self._match(*pair)):
                turn = next(version for version in ladder.unsettled() if version in pair)
                self._last_turns[owner_of(turn)] = max(self._last_turns.values(), default=0) + 1
                return PendingMatch(match)
        return None

    def _present(self, remote_ids: Set[int]) -> set[int]:
        return {n for n, version in self._field.items() if not version.is_remote or n in remote_ids}

    def _ladder(self) -> Ladder:
        field = list(self._field.values())
        return Ladder(field, self._meetings, self._groups, self._last_turns, self._tries)

    def _match(self, first: Version, second: Version) -> Match:
        return Match(
            (first, second), self._format, MatchKind.LADDER, measures_luck=self.measures_luck
        )

    def _count(self, match: Match, change: int) -> None:
        for own, other in (match.version_ids, match.version_ids[::-1]):
            meetings = self._meetings[own]
            meetings[other] = self._begun[own][other] = max(0, meetings[other] + change)
            if not meetings[other]:
                del meetings[other]
