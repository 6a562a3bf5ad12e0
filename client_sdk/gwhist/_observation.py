"""What one player may know."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from gwhist._cards import BY_NUMBER, DECK, Card, Suit, cards_of

STAGE_TRICKS = 13
DEFAULT_BANK_S = 10.0
_DECK_NUMBERS = bytes(DECK)
_SUITS = {int(suit): suit for suit in Suit}


class View(NamedTuple):
    """One player's knowledge in the packed form of game.proto, where seats are 1 and 2."""

    hand_number: int
    seat: int
    trump: int
    hand: bytes
    legal: bytes
    plays: bytes
    winners: bytes
    face_ups: bytes
    drawn: bytes


new_view: Callable[[tuple[int | bytes, ...]], View] = partial(tuple.__new__, View)
"""From its fields in order. Twice as quick as View(...), and each play makes two."""


class Trick(NamedTuple):
    """A finished trick, as one player saw it."""

    lead: Card
    reply: Card
    i_led: bool
    i_won: bool
    face_up: Card | None
    """The card that the winner took. None in stage two."""
    drawn: Card | None
    """The card that this player took. None in stage two."""


class Observation:
    """All that a player may know about one hand. Immutable, and compared by value.

    The referee or `Game.observe` makes these.
    """

    # Fields are unpacked on demand: most bots read few of them, and a match has thousands of turns.
    __slots__ = ("_rules", "_time_left", "_tricks", "_unseen", "_view")

    def __init__(self, view: View, rules: str, time_left: float) -> None:
        self._view = view
        self._rules = rules
        self._time_left = time_left
        self._tricks: tuple[Trick, ...] | None = None
        self._unseen: tuple[Card, ...] | None = None

    @property
    def hand(self) -> tuple[Card, ...]:
        """Your cards, by suit and then rank."""
        return cards_of(self._view.hand)

    @property
    def legal(self) -> tuple[Card, ...]:
        """The cards that you may play, by suit and then rank. Empty when it is not your turn."""
        return cards_of(self._view.legal)

    @property
    def trump(self) -> Suit:
        return _SUITS[self._view.trump]

    @property
    def stage(self) -> int:
        """1 while the stock lasts, then 2."""
        return 1 if len(self._view.winners) < STAGE_TRICKS else 2

    @property
    def face_up(self) -> Card | None:
        """The card that this trick is for. None in stage two."""
        return BY_NUMBER[self._view.face_ups[-1]] if self.stage == 1 else None

    @property
    def led(self) -> Card | None:
        """The card led to this trick. None when you are to lead."""
        plays = self._view.plays
        return BY_NUMBER[plays[-1]] if len(plays) % 2 else None

    @property
    def hand_number(self) -> int:
        """Which hand of the match this is, from 0."""
        return self._view.hand_number

    @property
    def seat(self) -> int:
        """0 if you led to the first trick, 1 if you dealt."""
        return self._view.seat - 1

    @property
    def rules(self) -> str:
        """`"standard"` or `"free"`."""
        return self._rules

    @property
    def time_left(self) -> float:
        """The seconds in your bank when this batch of turns was sent."""
        return self._time_left

    @property
    def tricks_won(self) -> tuple[int, int]:
        """The stage-two tricks taken so far: yours, then your opponent's."""
        scored = self._view.winners[STAGE_TRICKS:]
        mine = scored.count(self._view.seat)
        return mine, len(scored) - mine

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards whose place you have not been shown: in the stock, or the other hand."""
        if self._unseen is None:
            view = self._view
            shown = view.hand + view.plays + view.face_ups
            self._unseen = cards_of(_DECK_NUMBERS.translate(None, shown))
        return self._unseen

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The finished tricks, oldest first."""
        if self._tricks is None:
            view = self._view
            plays = cards_of(view.plays)
            leaders = b"\1" + view.winners
            self._tricks = tuple(
                Trick(
                    plays[2 * n],
                    plays[2 * n + 1],
                    leaders[n] == view.seat,
                    winner == view.seat,
                    BY_NUMBER[view.face_ups[n]] if n < STAGE_TRICKS else None,
                    BY_NUMBER[view.drawn[n]] if n < STAGE_TRICKS else None,
                )
                for n, winner in enumerate(view.winners)
            )
        return self._tricks

    def to_text(self) -> str:
        """One line that holds this whole view, and nothing that its player may not know."""
        from gwhist._position import to_text  # It imports this module.

        return to_text(self._view, self._rules, self._time_left)

    @staticmethod
    def parse(text: str) -> "Observation":
        """Read what `to_text` wrote, or a stage-two position like `trump=H hand=AS,2H other=KS,3D`.

        Raises ValueError.
        """
        from gwhist._position import parse

        return parse(text)

    def _value(self) -> tuple[View, str, float]:
        return self._view, self._rules, self._time_left

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Observation) and self._value() == other._value()

    def __hash__(self) -> int:
        return hash(self._value())

    def __repr__(self) -> str:
        return (
            f"Observation(hand_number={self.hand_number}, trick={len(self._view.winners) + 1}, "
            f"trump={self.trump}, face_up={self.face_up}, led={self.led}, hand={self.hand}, "
            f"legal={self.legal})"
        )

    def __str__(self) -> str:
        rows = {"Hand": self.hand, "Legal": self.legal, "Unseen": self.unseen}
        state = "you to play" if self.legal else "not your turn"
        return describe(self, state, {name: by_suit(cards) for name, cards in rows.items()})


def by_suit(cards: Iterable[Card]) -> str:
    suits = ([str(card) for card in cards if card.suit == suit] for suit in Suit)
    return "   ".join(" ".join(names) for names in suits if names)


def describe(obs: Observation, state: str, rows: dict[str, str]) -> str:
    """A heading, what is on the table, and those rows that are not empty."""
    trick = min(len(obs.tricks) + 1, 2 * STAGE_TRICKS)
    lines = [f"Trick {trick}, {obs.trump.name.lower()} trumps, {obs.rules} rules: {state}"]
    score = "{}-{}".format(*obs.tricks_won) if obs.stage == 2 else None
    table = {"Face up": obs.face_up, "Tricks": score, "Led": obs.led}
    lines += [f"{name:<8} {value}" for name, value in {**table, **rows}.items() if value]
    return "\n".join(lines)
