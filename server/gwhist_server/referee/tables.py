"""The hands of one match, played side by side. No I/O and no time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gwhist import Card, Game
from gwhist._game import view_of
from gwhist._observation import View
from gwhist_server.model.format import Format
from gwhist_server.model.record import FaultKind, Hand, seat_of
from gwhist_server.model.text import one_line
from gwhist_server.referee.deals import deal


@dataclass(slots=True)
class Table:
    number: int
    game: Game
    seats: tuple[int, int]
    """The seat of each side, and equally the side in each seat."""

    def view(self, side: int) -> View:
        return view_of(self.game, self.seats[side], self.number)


def rated_weight(hands: int) -> int:
    """The hands lost to one fatal fault count for the ratings as a very unlucky match would."""
    return min(hands, math.ceil(2 * math.sqrt(hands)))


class Tables:
    def __init__(self, format: Format, key: bytes) -> None:
        self._format = format
        self._key = key
        self._open: dict[int, Table] = {}
        self._dealt = 0
        self._closed: dict[int, Hand] = {}
        self._just_closed: list[tuple[Table, Hand]] = []
        self.wins = [0, 0]
        self.rated_wins = [0, 0]

    def next_round(self) -> tuple[list[Table], list[Table]]:
        """Deal what there is room for, and return the tables at which each side is to play."""
        room = min(self._format.tables, self._format.hands_still_certain(self.wins))
        while len(self._open) < room:
            number = self._dealt
            game = Game(*deal(self._key, number), self._format.rules)
            self._open[number] = Table(number, game, (seat_of(0, number), seat_of(1, number)))
            self._dealt += 1
        waiting: tuple[list[Table], list[Table]] = ([], [])
        for table in self._open.values():
            waiting[table.seats[table.game.turn]].append(table)
        return waiting

    def play(self, table: Table, card: Card) -> None:
        game = table.game
        game.play(card)
        if game.is_over:
            assert game.winner is not None
            winner = table.seats[game.winner]
            self._close(table, winner, None)
            self.rated_wins[winner] += 1

    def forfeit(self, tables: Sequence[Table], loser: int, kind: FaultKind, reason: str) -> None:
        """These count in full: a bot that plays on could otherwise shed its lost hands cheaply."""
        for table in tables:
            self._close(table, 1 - loser, kind, one_line(reason))
        self.rated_wins[1 - loser] += len(tables)

    def forfeit_the_rest(self, loser: int, kind: FaultKind) -> int:
        """End the match against that side, and return how many hands it cost."""
        winner = 1 - loser
        before = self.wins[winner]
        for table in list(self._open.values()):
            self._close(table, winner, kind)
        while self._format.hands_still_certain(self.wins):
            self._closed[self._dealt] = Hand(b"", winner, kind)
            self._dealt += 1
            self.wins[winner] += 1
        self.rated_wins[winner] += rated_weight(self.wins[winner] - before)
        return self.wins[winner] - before

    def take_just_closed(self) -> list[tuple[Table, Hand]]:
        closed, self._just_closed = self._just_closed, []
        return sorted(closed, key=lambda pair: pair[0].number)

    def hands(self) -> list[Hand]:
        """In order, as far as the first that is unfinished."""
        return [self._closed[n] for n in range(min(self._open, default=self._dealt))]

    def _close(
        self, table: Table, winner: int, forfeit: FaultKind | None, reason: str = ""
    ) -> None:
        hand = self._closed[table.number] = Hand(table.view(0).plays, winner, forfeit, reason)
        del self._open[table.number]
        self.wins[winner] += 1
        self._just_closed.append((table, hand))
