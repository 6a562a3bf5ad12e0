"""The rules. The referee and every bot's simulation run this same code."""

from collections.abc import Iterable
from numbers import Integral

from gwhist._cards import BY_NUMBER, DECK, Card, Suit, as_card, cards_of
from gwhist._observation import (
    DEFAULT_BANK_S,
    STAGE_TRICKS,
    Observation,
    View,
    by_suit,
    describe,
    new_view,
)
from gwhist._rules import check_rules, must_follow_suit

PLAYS_IN_A_HAND = 52

_BYTE = [bytes([number]) for number in range(256)]
_OTHER_SUITS = {int(suit): bytes(card for card in DECK if card.suit != suit) for suit in Suit}


class IllegalPlay(ValueError):
    """A play that the rules forbid. The message gives the card and the rule."""


class Game:
    """One hand of German Whist, with every card known.

    Seat 0 leads first and seat 1 dealt. `stock[0]` is the first face-up card.
    """

    # Lists of cards are held as bytes: immutable, so copies and views share them safely.
    __slots__ = ("_drawn", "_hands", "_legal", "_plays", "_rules", "_stock", "_turn", "_winners")

    def __init__(
        self,
        leader_hand: Iterable[Card],
        dealer_hand: Iterable[Card],
        stock: Iterable[Card],
        rules: str = "standard",
    ) -> None:
        check_rules(rules)
        piles = list(leader_hand), list(dealer_hand), list(stock)
        _check_deal(piles)
        self._rules = rules
        self._hands = [bytes(sorted(piles[0])), bytes(sorted(piles[1]))]
        self._stock = bytes(piles[2])
        self._drawn = [b"", b""]
        self._plays = b""
        self._winners = b""
        self._turn = 0
        self._legal = self._hands[0]

    @property
    def rules(self) -> str:
        return self._rules

    @property
    def trump(self) -> Suit:
        return BY_NUMBER[self._stock[0]].suit

    @property
    def turn(self) -> int:
        """The seat that plays next."""
        return self._turn

    @property
    def legal(self) -> tuple[Card, ...]:
        """The cards that may be played now, by suit and then rank."""
        return cards_of(self._legal)

    @property
    def plays(self) -> tuple[Card, ...]:
        """Every card played so far, in order."""
        return cards_of(self._plays)

    @property
    def stock(self) -> tuple[Card, ...]:
        """The cards yet to be drawn, from the top. The first is face up."""
        return cards_of(self._stock[2 * len(self._winners) :])

    def hand(self, seat: int) -> tuple[Card, ...]:
        """That seat's cards, by suit and then rank."""
        _check_seat(seat)
        return cards_of(self._hands[seat])

    @property
    def is_over(self) -> bool:
        return len(self._plays) == PLAYS_IN_A_HAND

    @property
    def tricks_won(self) -> tuple[int, int]:
        """The stage-two tricks taken so far, by seat."""
        return self._winners.count(1, STAGE_TRICKS), self._winners.count(2, STAGE_TRICKS)

    @property
    def winner(self) -> int | None:
        """The seat that won the hand. None until the last trick is played."""
        if not self.is_over:
            return None
        first, second = self.tricks_won
        return 0 if first > second else 1

    def play(self, card: Card) -> None:
        """Play a card for the seat whose turn it is. After `IllegalPlay` nothing has changed."""
        if not isinstance(card, Card) or card not in self._legal:
            card = as_card(card, self._legal)
            if not isinstance(card, Card) or card not in self._legal:
                raise IllegalPlay(self._objection(card))
        seat = self._turn
        self._hands[seat] = self._hands[seat].replace(_BYTE[card], b"")
        self._plays += _BYTE[card]
        if len(self._plays) % 2:
            self._turn = 1 - seat
            self._legal = self._replies(card)
        else:
            led = BY_NUMBER[self._plays[-2]]
            self._award_trick(seat if card.beats(led, self.trump) else 1 - seat)

    def observe(
        self, seat: int, *, hand_number: int = 0, time_left: float = DEFAULT_BANK_S
    ) -> Observation:
        """What that seat may know. A game has no number or clock, so those are passed through."""
        _check_seat(seat)
        return Observation(view_of(self, seat, hand_number), self._rules, time_left)

    def copy(self) -> "Game":
        """An independent game in the same position."""
        twin = Game.__new__(Game)
        twin._rules, twin._stock, twin._turn = self._rules, self._stock, self._turn
        twin._plays, twin._winners, twin._legal = self._plays, self._winners, self._legal
        twin._hands, twin._drawn = self._hands.copy(), self._drawn.copy()
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return (
            f"Game(plays={len(self._plays)}, trump={self.trump}, turn={self._turn}, "
            f"hands={self.hand(0), self.hand(1)}, stock={self.stock})"
        )

    def __str__(self) -> str:
        state = f"seat {self.winner} won" if self.is_over else f"seat {self._turn} to play"
        hands = {f"Seat {seat}": by_suit(self.hand(seat)) for seat in (0, 1)}
        return describe(self.observe(0), state, hands | {"Stock": " ".join(map(str, self.stock))})

    def _replies(self, led: Card) -> bytes:
        hand = self._hands[self._turn]
        if not must_follow_suit(self._rules, len(self._winners)):
            return hand
        return hand.translate(None, _OTHER_SUITS[led.suit]) or hand

    def _award_trick(self, winner: int) -> None:
        trick = len(self._winners)
        if trick < STAGE_TRICKS:
            self._draw(winner, self._stock[2 * trick])
            self._draw(1 - winner, self._stock[2 * trick + 1])
        self._winners += _BYTE[winner + 1]
        self._turn = winner
        self._legal = self._hands[winner]

    def _draw(self, seat: int, number: int) -> None:
        self._hands[seat] = bytes(sorted(self._hands[seat] + _BYTE[number]))
        self._drawn[seat] += _BYTE[number]

    def _objection(self, card: object) -> str:
        if not isinstance(card, Card):
            hint = ": use Card.from_index for 0 to 51" if isinstance(card, Integral) else ""
            return f"{card!r} is not a Card{hint}"
        if self.is_over:
            return f"{card} cannot be played: the hand is over"
        if card not in self._hands[self._turn]:
            return f"{card} is not in the player's hand"
        led = BY_NUMBER[self._plays[-1]]
        held = " ".join(map(str, self.legal))
        return f"{card} does not follow suit: {led} was led, and the player holds {held}"


def view_of(game: Game, seat: int, hand_number: int) -> View:
    """The one place where a whole game is cut down to what a player may know."""
    fields = (
        hand_number,
        seat + 1,
        game._stock[0] >> 4,
        game._hands[seat],
        game._legal if seat == game._turn else b"",
        game._plays,
        game._winners,
        game._stock[: 2 * len(game._winners) + 1 : 2],
        game._drawn[seat],
    )
    return new_view(fields)


def redealt(game: Game, seat: int, first_hand: bytes, stock: bytes) -> Game:
    """The same plays, had `seat` been dealt other cards. The plays must still be legal."""
    twin, winners = game.copy(), game._winners[:STAGE_TRICKS]
    twin._stock = stock
    twin._drawn[seat] = bytes([stock[2 * n + (won != seat + 1)] for n, won in enumerate(winners)])
    twin._hands[seat] = bytes(sorted((first_hand + twin._drawn[seat]).translate(None, game._plays)))
    if game._turn == seat:
        is_reply = len(game._plays) % 2
        twin._legal = twin._replies(BY_NUMBER[game._plays[-1]]) if is_reply else twin._hands[seat]
    return twin


def _check_seat(seat: int) -> None:
    if seat not in (0, 1):
        raise ValueError(f"{seat!r} is not a seat: use 0 or 1")


def _check_deal(piles: tuple[list[Card], list[Card], list[Card]]) -> None:
    sizes = tuple(map(len, piles))
    if sizes != (13, 13, 26):
        raise ValueError(
            f"a deal is 13, 13 and 26 cards, not {sizes[0]}, {sizes[1]} and {sizes[2]}"
        )
    cards = piles[0] + piles[1] + piles[2]
    if set(map(type, cards)) != {Card}:
        stranger = next(card for card in cards if type(card) is not Card)
        raise ValueError(f"{stranger!r} is not a Card: make one with Card.parse")
    if len(set(cards)) != len(DECK):
        raise ValueError(f"{max(cards, key=cards.count)} is dealt more than once")
