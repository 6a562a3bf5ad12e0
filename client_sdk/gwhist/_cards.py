"""Cards and suits."""

import operator
from collections.abc import Iterable
from enum import IntEnum
from numbers import Integral
from typing import Any, NoReturn, SupportsIndex

_RANKS = "23456789TJQKA"
_LETTERS = "CDHS"
_SYMBOLS = "♣♦♥♠"
_AS_LETTER = str.maketrans(_SYMBOLS + "♧♢♡♤", _LETTERS * 2, "\N{VARIATION SELECTOR-16}")


class Suit(IntEnum):
    """A suit. `str(suit)` is its letter."""

    CLUBS = 1
    DIAMONDS = 2
    HEARTS = 3
    SPADES = 4

    @classmethod
    def parse(cls, text: str) -> "Suit":
        """Read `D`, `d` or `♦`."""
        letter = text.translate(_AS_LETTER).strip().upper()
        if len(letter) != 1 or letter not in _LETTERS:
            raise ValueError(f"{text!r} is not a suit: use C, D, H or S")
        return cls(_LETTERS.index(letter) + 1)

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self - 1]

    def __str__(self) -> str:
        return _LETTERS[self - 1]

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Suit.{self.name}"


class Card(int):
    """A card. Cards sort by suit, then rank.

    `int(card)` is `16 * suit + rank`, its number on the wire. Being an int also gives a card the
    same hash in every process, so a bot that loops over a set of cards stays repeatable.
    """

    rank: int
    """2 to 14, ace high."""
    suit: Suit
    index: int
    """0 to 51, its place in `DECK`."""

    def __new__(cls, rank: int, suit: Suit) -> "Card":
        if rank not in range(2, 15):
            raise ValueError(f"{rank!r} is not a rank: use 2 to 14")
        return BY_NUMBER[16 * Suit(suit) + rank]

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read `TD`, `td`, `10D` or `10♦`."""
        name = "".join(text.translate(_AS_LETTER).split()).upper().replace("10", "T")
        if name not in _BY_NAME:
            raise ValueError(
                f"{text!r} is not a card: give a rank ({_RANKS}), then a suit, as in TD"
            )
        return _BY_NAME[name]

    @classmethod
    def from_index(cls, index: SupportsIndex) -> "Card":
        """The card whose `index` that is. It may be a numpy integer."""
        number = operator.index(index)
        if isinstance(index, Card) or not 0 <= number < len(DECK):
            raise ValueError(f"{index!r} is not a card's index: use 0 to 51")
        return DECK[number]

    def beats(self, led: "Card", trump: Suit) -> bool:
        """Whether this card, played in answer to `led`, takes the trick."""
        return self > led if self.suit == led.suit else self.suit == trump

    def __str__(self) -> str:
        return f"{_RANKS[self.rank - 2]}{self.suit}"

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __reduce__(self) -> tuple[type["Card"], tuple[int, Suit]]:
        return Card, (self.rank, self.suit)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Card cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Card cannot be changed")


def _new_card(rank: int, suit: Suit) -> Card:
    card = int.__new__(Card, 16 * suit + rank)
    vars(card).update(rank=rank, suit=suit, index=13 * (suit - 1) + rank - 2)
    return card


DECK: tuple[Card, ...] = tuple(_new_card(rank, suit) for suit in Suit for rank in range(2, 15))
"""All 52 cards, by suit and then rank."""

BY_NUMBER: dict[int, Card] = {int(card): card for card in DECK}
_card_of = BY_NUMBER.__getitem__
_bit_of = {int(card): 1 << card.index for card in DECK}.__getitem__
_BY_NAME = {str(card): card for card in DECK}


def cards_of(numbers: Iterable[int]) -> tuple[Card, ...]:
    return tuple(map(_card_of, numbers))


def mask_of(cards: Iterable[int]) -> int:
    """With the bit `index` set for each card. They may be given as their numbers."""
    return sum(map(_bit_of, cards))


def as_card(value: Any, legal: Iterable[int]) -> Any:
    """numpy turns cards into its own integers. One that is a legal card becomes that card again."""
    if isinstance(value, Integral) and not isinstance(value, int) and int(value) in legal:
        return BY_NUMBER[int(value)]
    return value
