"""Plays guessed tables on with the champion's policy, and values where they end."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gwhist import DECK, Card, Suit
from gwhist.solver import solve
from gwhist_bots.champion.critic import critic_inputs, value_of
from gwhist_bots.champion.masks import SUIT_SIZE, Floats, Indexes, Masks
from gwhist_bots.champion.network import Network
from gwhist_bots.champion.policy import choose
from gwhist_bots.champion.tables import Tables, card_from

# By the leader's tricks. Winning is what counts, but a margin survives a wrong guess.
REWARDS = np.array([-1] * 6 + [-0.9, 0.9] + [1] * 6, dtype=np.float32)
_SHIFTS = SUIT_SIZE * np.arange(4)[:, None]


def play_out(
    networks: Mapping[str, Network],
    tables: Tables,
    rows: Indexes,
    bits: Masks,
    shares: NDArray[np.float64],
    solving: bool,
) -> Floats:
    """What each table is worth to the player of that card.

    `shares` has the shape (tricks, 2, tables), and picks the two cards that come from the stock
    before each further trick. With `solving`, those tricks must finish stage one.
    """
    leads = not tables.led.any()
    if leads:
        tables = tables.lead(rows, bits)
        rows, bits = choose(networks["reply"], tables.follower_view())
    tables, reply_won = tables.reply(rows, bits)
    is_leader = reply_won != leads
    for for_draw, for_prize in shares:
        drawn = card_from(tables.stock, for_draw)
        prize = card_from(tables.stock ^ drawn, for_prize)
        stock = tables.stock ^ drawn ^ prize
        tables = tables._replace(follower=tables.follower | drawn, stock=stock, prize=prize)
        tables = tables.lead(*choose(networks["lead"], tables.leader_view()))
        tables, reply_won = tables.reply(*choose(networks["reply"], tables.follower_view()))
        is_leader ^= reply_won
    values = _solved(tables) if solving else value_of(networks["critic"](critic_inputs(tables)))
    return np.where(is_leader, values, -values)


def _solved(tables: Tables) -> Floats:
    """The leader's reward. Many tables end alike, and each ending is solved once."""
    # Every live card is in one of the two hands, so a bit above them all marks a suit's length.
    layouts = (tables.leader | tables.follower | tables.stock) + 1 | tables.leader
    layouts[1:].sort(axis=0)
    endings, places = np.unique(np.ascontiguousarray(layouts.T).view(np.int64), return_inverse=True)
    tricks = []
    for suits in endings.view(np.int16).reshape(-1, 4).tolist():
        (a, w), (b, x), (c, y), (d, z) = map(_holdings, range(4), suits)
        tricks.append(solve(a + b + c + d, w + x + y + z, Suit.CLUBS))
    return REWARDS[tricks][places.ravel()]


@cache
def _holdings(row: int, layout: int) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    """The leader's and the follower's cards in a suit. Row 0 is clubs."""
    cards = DECK[SUIT_SIZE * row : SUIT_SIZE * (row + 1)][::-1][: layout.bit_length() - 1]
    return (
        tuple(card for place, card in enumerate(cards) if layout >> place & 1),
        tuple(card for place, card in enumerate(cards) if not layout >> place & 1),
    )
