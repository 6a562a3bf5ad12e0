"""How much of each hand was the luck of the cards.

At each turn of chance, luck is the value of what came less the mean value of what could have come.
So its mean is zero, whatever the bots do and however poor the values are.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gwhist import DECK, Game, Suit
from gwhist._cards import cards_of
from gwhist._rules import RULES, must_follow_suit
from gwhist_server.analysis.value_network import Positions, value_network
from gwhist_server.model.luck import UNITS_IN_A_HAND
from gwhist_server.model.record import Hand, seat_of
from gwhist_server.referee.deals import deal

_HANDS_AT_ONCE = 8
"""Few enough for the network's arrays to stay in the processor's cache."""
_LAST_DRAW = 12
"""After this trick, the one hidden card that is left holds no more chance."""
_BITS = {
    trump: {card: 1 << 13 * ((card.suit - trump) % 4) + 14 - card.rank for card in DECK}
    for trump in Suit
}
_SHIFTS = 13 * np.arange(4)[:, None]


def measure_luck(key: bytes, rules: str, hands: Sequence[Hand]) -> list[int]:
    """For each hand, side 0's luck. A forfeited hand keeps what it had met."""
    luck: list[int] = []
    for first in range(0, len(hands), _HANDS_AT_ONCE):
        numbers = range(first, min(first + _HANDS_AT_ONCE, len(hands)))
        games = [(Game(*deal(key, number), rules), hands[number].plays) for number in numbers]
        signs = [1 - 2 * seat_of(0, number) for number in numbers]
        luck += np.rint(luck_of(games) * signs * UNITS_IN_A_HAND).astype(int).tolist()
    return luck


def luck_of(games: Sequence[tuple[Game, bytes]]) -> NDArray[np.float64]:
    """Seat 0's, for each new game and its plays."""
    rules = games[0][0].rules
    rows = [
        (number, *row)
        for number, (game, plays) in enumerate(games)
        for row in _outcomes(game, plays)
    ]
    numbers, weights, *columns = map(np.array, zip(*rows, strict=True))
    weighted = weights * _chances(columns, rules)
    return np.bincount(numbers, weighted).astype(np.float64) - _mean_deal(rules)


def chances_through(game: Game, plays: bytes) -> list[tuple[float, float]]:
    """Seat 0's chance, before and after the luck of the deal and of each draw that has any."""
    rows = _outcomes(game, plays)
    weights, *columns = map(np.array, zip(*rows, strict=True))
    chances = _chances(columns, game.rules)
    steps, at = [(_mean_deal(game.rules), float(chances[0]))], 1
    while at < len(rows):
        hidden = rows[at][3].bit_count() + 2  # With the draw, and the card turned up.
        pair = float(chances[at : at + hidden].mean()), float(chances[at])
        steps.append(pair if weights[at] > 0 else (1 - pair[0], 1 - pair[1]))
        at += hidden
    return steps


def _mean_deal(rules: str) -> float:
    return float(value_network().arrays["mean_deal"][RULES.index(rules)])


def _chances(columns: Sequence[NDArray[np.int64]], rules: str) -> NDArray[np.float32]:
    """The leader's, from the four masks of each position."""
    network = value_network()
    piles = [(column >> _SHIFTS & 0x1FFF).astype(np.int16) for column in columns]
    live = piles[0] | piles[1] | piles[2] | piles[3]
    leader, follower, stock, prize = (network.squeeze(pile, live) for pile in piles)
    free = np.full(len(columns[0]), not must_follow_suit(rules, 0))
    return network.chances(Positions(leader, follower, stock, prize, free))


def _outcomes(game: Game, plays: bytes) -> list[tuple[float, int, int, int, int]]:
    """Positions to value: each with its weight in seat 0's luck, and then its four masks."""
    bit_of = _BITS[game.trump].__getitem__
    stock = list(map(bit_of, game.stock))
    hands = [sum(map(bit_of, game.hand(seat))) for seat in (0, 1)]
    rows = [(1.0, hands[0], hands[1], sum(stock[1:]), stock[0])]
    cards = cards_of(plays[: 2 * _LAST_DRAW])
    for lead, reply in zip(cards[::2], cards[1::2], strict=False):
        hands[game.turn] ^= bit_of(lead)
        hands[1 - game.turn] ^= bit_of(reply)
        game.play(lead)
        game.play(reply)
        winner, (prize, *hidden) = game.turn, stock
        hands[winner] |= prize
        # Nobody has seen the stock's order, so any two neighbours in it were as likely to come as
        # the top two. Going round it tries each card once as the draw and once face up.
        sign, share, whole = 1 - 2 * winner, 1 / len(hidden), sum(hidden)
        rows += [
            (
                sign * ((n == 0) - share),
                hands[winner],
                hands[1 - winner] | drawn,
                whole - drawn - up,
                up,
            )
            for n, (drawn, up) in enumerate(zip(hidden, [*hidden[1:], hidden[0]], strict=True))
        ]
        hands[1 - winner] |= hidden[0]
        stock = hidden[1:]
    return rows
