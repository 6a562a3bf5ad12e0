"""Stage two, solved exactly. Both hands are known there, so best play can be computed."""

from collections.abc import Iterable

from gwhist import _solver
from gwhist._cards import Card, Suit, mask_of
from gwhist._solver import COMPILED

__all__ = ["COMPILED", "best_card", "card_values", "solve", "solve_many"]

_MAX_CARDS = 13


def solve(leader: Iterable[Card], follower: Iterable[Card], trump: Suit) -> int:
    """The tricks that the player on lead takes with best play by both."""
    mine, theirs = _checked(leader, follower, trump, None)
    return _solver.search.tricks(mask_of(mine), mask_of(theirs), trump - 1)


def solve_many(positions: Iterable[tuple[Iterable[Card], Iterable[Card], Suit]]) -> list[int]:
    """`solve` for each `(leader, follower, trump)`."""
    return [solve(*position) for position in positions]


def card_values(
    hand: Iterable[Card], other: Iterable[Card], trump: Suit, led: Card | None = None
) -> dict[Card, int]:
    """For each legal card in `hand`, the tricks that its holder takes, this one included.

    When answering a lead, pass it as `led` and leave it out of `other`.
    """
    mine, theirs = _checked(hand, other, trump, led)
    # Each search starts from the last card's value, which is seldom far off.
    values, value = {}, len(mine) // 2
    for card in _legal(mine, led):
        while value and not _secures(card, value, mine, theirs, trump, led):
            value -= 1
        while _secures(card, value + 1, mine, theirs, trump, led):
            value += 1
        values[card] = value
    return values


def best_card(
    hand: Iterable[Card], other: Iterable[Card], trump: Suit, led: Card | None = None
) -> Card:
    """The lowest-ranked of the best cards in `card_values`, found without valuing the rest."""
    mine, theirs = _checked(hand, other, trump, led)
    if not mine:
        raise ValueError("the hand is empty, so there is no card to play")
    best, *rest = sorted(_legal(mine, led), key=lambda card: card.rank)
    if rest:
        value = 0
        for card in (best, *rest):
            while _secures(card, value + 1, mine, theirs, trump, led):
                best, value = card, value + 1
    return best


def _checked(
    hand: Iterable[Card], other: Iterable[Card], trump: Suit, led: Card | None
) -> tuple[list[Card], list[Card]]:
    mine, theirs = list(hand), list(other)
    cards = mine + theirs + ([] if led is None else [led])
    if not isinstance(trump, Suit):
        raise ValueError(f"{trump!r} is not a Suit: make one with Suit.parse")
    for card in cards:
        if not isinstance(card, Card):
            raise ValueError(f"{card!r} is not a Card: make one with Card.parse")
    if len(set(cards)) != len(cards):
        raise ValueError(f"{max(cards, key=cards.count)} is given more than once")
    if 2 * len(mine) != len(cards):
        rule = "be the same size" if led is None else "be the same size, counting the led card"
        raise ValueError(f"the hands must {rule}, not {len(mine)} and {len(cards) - len(mine)}")
    if len(mine) > _MAX_CARDS:
        raise ValueError(f"a hand has at most {_MAX_CARDS} cards, not {len(mine)}")
    return sorted(mine), sorted(theirs)


def _legal(hand: list[Card], led: Card | None) -> list[Card]:
    return hand if led is None else [card for card in hand if card.suit == led.suit] or hand


def _secures(
    card: Card, need: int, mine: list[Card], theirs: list[Card], trump: Suit, led: Card | None
) -> bool:
    """Whether the player who plays `card` takes at least `need` tricks."""
    kept = [held for held in mine if held != card]
    if led is None:
        spare = len(mine) - need
        return not any(
            _secures(reply, spare + 1, theirs, kept, trump, card) for reply in _legal(theirs, card)
        )
    if card.beats(led, trump):
        return _solver.search.takes(mask_of(kept), mask_of(theirs), trump - 1, need - 1)
    return not _solver.search.takes(mask_of(theirs), mask_of(kept), trump - 1, len(mine) - need)
