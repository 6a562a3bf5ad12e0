"""Cards as a terminal shows them."""

from collections.abc import Iterable
from itertools import groupby

from gwhist import Card, Suit
from gwhist_server.cli.output.console import Styled

_STYLES = {Suit.CLUBS: "green", Suit.DIAMONDS: "blue", Suit.HEARTS: "red", Suit.SPADES: ""}


def show_card(card: Card | None) -> Styled:
    return Styled(f"{str(card)[0]}{card.suit.symbol}", _STYLES[card.suit]) if card else Styled("")


def show_hand(cards: Iterable[Card]) -> str:
    """Like `♣ A 7 2  ♥ K T`."""
    suits = (
        Styled(" ".join([suit.symbol, *(str(card)[0] for card in [*held][::-1])]), _STYLES[suit])
        for suit, held in groupby(sorted(cards), lambda card: card.suit)
    )
    return "  ".join(map(str, suits))
