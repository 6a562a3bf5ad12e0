"""The chance in self-play: the deal, and the cards that are drawn."""

import numpy as np

from gwhist_bots.champion.masks import SUIT_SIZE
from gwhist_bots.champion.tables import Tables, card_from
from gwhist_bots.champion.view import HAND_SIZE


def deal(tables, share_free, rng):
    nothing = np.zeros((4, tables), dtype=np.int16)
    prize = nothing.copy()
    prize[0] = 1 << rng.integers(SUIT_SIZE, size=tables)
    stock = prize ^ (1 << SUIT_SIZE) - 1
    hands = [nothing.copy(), nothing.copy()]
    for hand in hands * HAND_SIZE:
        card = random_card(stock, rng)
        hand |= card
        stock ^= card
    room = nothing + HAND_SIZE
    free = rng.random(tables) < share_free
    return Tables(*hands, stock, nothing, prize, nothing, room, room, free)


def draw(tables, rng):
    """The loser takes a hidden card, and the next prize is turned up."""
    drawn = random_card(tables.stock, rng)
    prize = random_card(tables.stock ^ drawn, rng)
    stock = tables.stock ^ drawn ^ prize
    return tables._replace(follower=tables.follower | drawn, stock=stock, prize=prize)


def random_card(pile, rng):
    return card_from(pile, rng.random(pile.shape[1]))
