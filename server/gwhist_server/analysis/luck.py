"""How much of each hand was the luck of the cards.

At each turn of chance, luck is the value of what came less the mean value of what could have come.
So its mean is zero, whatever the bots do and however poor the values are.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gwhist import DECK, Game, Suit
from gwhist._cards import cards_of
from gwhist._rules import RULES, must_follow_suit
from gwhist_server.analysis.value_network import Positions, value_network
from gwhist_server.model.luck import UNITS_IN_A_HAND
from gwhist_server.model.record import Hand, seat_of
from gwhist_server.referee.deals import deal

_HANDS_AT_ONCE = 4
"""Few enough for the network's arrays to stay in the processor's cache."""
_STOCK = 26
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
    numbers, signs, came, expected = _turns_of_chance(games)
    return np.bincount(numbers, signs * (came - expected)).astype(np.float64)


def chances_through(game: Game, plays: bytes) -> list[tuple[float, float]]:
    """Seat 0's chance, before and after the luck of the deal and of each draw that has any."""
    _, signs, came, expected = _turns_of_chance([(game, plays)])
    before, after = (np.where(signs > 0, mine, 1 - mine).tolist() for mine in (expected, came))
    return list(zip(before, after, strict=True))


def _turns_of_chance(games: Sequence[tuple[Game, bytes]]) -> tuple[NDArray[Any], ...]:
    """For each: its game, 1 or -1 for who leads, and their chance as it came and on average."""
    rules, network = games[0][0].rules, value_network()
    stocks = np.array([[*map(_BITS[game.trump].get, game.stock)] for game, _ in games])
    rows = [
        (n, *row) for n, (game, plays) in enumerate(games) for row in _before_draws(game, plays)
    ]
    numbers, signs, leaders, followers, hidden, tops = np.array(rows).T
    # Nobody has seen the stock's order, so any two neighbours in it were as likely to come as the
    # top two. Going round it tries each card once as the draw and once face up.
    is_deal = tops < 0
    sizes = np.where(is_deal, 1, _STOCK - tops)
    starts, turn = sizes.cumsum() - sizes, np.arange(len(rows)).repeat(sizes)
    place = np.arange(len(turn)) - starts[turn] + tops[turn]
    drawn = stocks[numbers[turn], place] * ~is_deal[turn]
    up = stocks[numbers[turn], np.where(place + 1 < _STOCK, place + 1, tops[turn])]
    masks = leaders[turn], followers[turn] | drawn, hidden[turn] - drawn - up, up
    leader, follower, stock, prize = ((mask >> _SHIFTS & 0x1FFF).astype(np.int16) for mask in masks)
    free = np.full(len(turn), not must_follow_suit(rules, 0))
    chances = network.chances(Positions(leader, follower, stock, prize, free)).astype(np.float64)
    mean_deal = network.arrays["mean_deal"][RULES.index(rules)]
    expected = np.where(is_deal, mean_deal, np.add.reduceat(chances, starts) / sizes)
    return numbers, signs, chances[starts], expected


def _before_draws(game: Game, plays: bytes) -> Iterator[tuple[int, int, int, int, int]]:
    """1 or -1 for who leads next, three masks, and the place in the stock of the next draw.

    The masks are the leader's, the follower's and the unseen stock. The deal is first, at -1.
    """
    bit_of = _BITS[game.trump].__getitem__
    stock = list(map(bit_of, game.stock))
    hands, hidden = [sum(map(bit_of, game.hand(seat))) for seat in (0, 1)], sum(stock)
    yield 1, hands[0], hands[1], hidden, -1
    cards, trump, winner = cards_of(plays[: 2 * _LAST_DRAW]), game.trump, 0
    for top in range(1, len(cards), 2):
        lead, reply = cards[top - 1 : top + 1]
        hands[winner] ^= bit_of(lead)
        hands[1 - winner] ^= bit_of(reply)
        winner ^= reply.beats(lead, trump)
        hands[winner] |= stock[top - 1]
        hidden -= stock[top - 1]
        yield 1 - 2 * winner, hands[winner], hands[1 - winner], hidden, top
        hands[1 - winner] |= stock[top]
        hidden -= stock[top]
