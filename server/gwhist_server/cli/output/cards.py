"""Cards as a terminal shows them."""

from collections.abc import Iterable
from itertools import groupby

from rich.text import Text

from gwhist import Card, Suit

_STYLES = {Suit.CLUBS: "green", Suit.DIAMONDS: "blue", Suit.HEARTS: "red", Suit.SPADES: ""}


def show_card(card: Card | None) -> Text:
    if card is None:
        return Text("")
    return Text(f"{str(card)[0]}{card.suit.symbol}", _STYLES[card.suit])


def show_hand(cards: Iterable[Card]) -> Text:
    """Like `♣ A 7 2  ♥ K T`."""
    return Text("  ").join(
        Text(" ".join([suit.symbol, *(str(card)[0] for card in reversed([*held]))]), _STYLES[suit])
        for suit, held in groupby(sorted(cards), lambda card: card.suit)
    )
