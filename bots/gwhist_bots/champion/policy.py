"""The cards worth considering in stage one, and how a network picks among them.

Options have the shape (hands, 4 * slots): a card's bit, or 0 where a slot is empty.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from gwhist_bots.champion.masks import (
    SUIT_SIZE,
    Floats,
    Indexes,
    Masks,
    count,
    highest,
    inputs_of,
    lowest,
    run_tops,
)
from gwhist_bots.champion.network import Network
from gwhist_bots.champion.view import View

_Item = TypeVar("_Item", bound=np.generic)

LEAD_SLOTS = SUIT_SIZE
REPLY_SLOTS = 2
NEVER = np.float32(-1e9)
_IS_TRUMP = np.array([[True], [False], [False], [False]])
_PLACES = (1 << np.arange(SUIT_SIZE)).astype(np.int16)


def choose(network: Network, view: View) -> tuple[Indexes, Masks]:
    """The row and bit of the best card in each hand. All are leads, or all are replies."""
    options = options_of(view)
    return card_in_slot(view, options, scores_of(network, inputs_for(view), options).argmax(axis=1))


def options_of(view: View) -> Masks:
    return by_hand(_replies(view) if view.led.any() else _leads(view))


def scores_of(network: Network, inputs: Floats, options: Masks) -> Floats:
    return np.where(options != 0, by_hand(network(inputs)), NEVER)


def card_in_slot(view: View, options: Masks, slots: Indexes) -> tuple[Indexes, Masks]:
    hands = np.arange(len(slots))
    rows = slots // (options.shape[1] // 4)
    mine = view.mine[rows, hands]
    run = mine & ~(mine + options[hands, slots])
    # Of equal cards, playing one that the opponent knows of gives the least away.
    shown = run & view.shown[rows, hands]
    return rows, highest(np.where(shown != 0, shown, run))


def inputs_for(view: View) -> Floats:
    unseen = count(view.unseen)
    all_unseen = unseen.sum(axis=0)
    hidden = count(view.mine).sum(axis=0) - count(view.known | view.led).sum(axis=0)
    stock = all_unseen - hidden
    chance_held = view.room / all_unseen
    # A lead may give away a secret; a reply is about the led card and the cheapest way to beat it.
    extra = [view.led, _cheapest_winner(view)] if view.led.any() else [view.shown]
    return inputs_of(
        [view.mine, view.known, view.unseen, view.prize, *extra],
        [
            view.free,
            stock / 12,
            stock == 1,
            stock == 3,
            stock == 5,
            hidden / 6,
            chance_held,
            (hidden - view.room) / 4,
            view.room == 0,
            (unseen * chance_held + count(view.known) - count(view.mine)) / 2,
            (view.known == 0) * (1 - chance_held) ** unseen,
            _chance_unbeaten(view.prize, view, chance_held),
        ],
    )


def by_hand(by_suit: NDArray[_Item]) -> NDArray[_Item]:
    """From (4, hands, slots) to (hands, 4 * slots)."""
    return by_suit.transpose(1, 0, 2).reshape(by_suit.shape[1], -1)


def _chance_unbeaten(card: Masks, view: View, chance_held: NDArray[np.float64]) -> Floats:
    above = card - 1
    chance = (1 - chance_held) ** count(view.unseen & above)
    return np.where((card != 0) & (view.known & above == 0), chance, 0).astype(np.float32)


def _leads(view: View) -> Masks:
    """A slot for each place from the top. The last slot holds the lowest run, wherever it is."""
    tops = run_tops(view.mine)
    low = lowest(tops)
    options: Masks = (tops ^ low)[:, :, None] & _PLACES
    options[:, :, -1] = low
    return options


def _replies(view: View) -> Masks:
    """Two slots a suit: the cheapest card that loses the trick, and the cheapest that wins it."""
    is_led = view.led != 0
    must_follow = (is_led & (view.mine != 0)).any(axis=0) & ~view.free
    low, winner = lowest(run_tops(view.mine)), _cheapest_winner(view)
    options: Masks = np.stack([low * (low != winner), winner], axis=-1)
    options[must_follow & ~is_led] = 0
    return options


def _cheapest_winner(view: View) -> Masks:
    winners = np.where(view.led != 0, view.mine & (view.led - 1), view.mine * _IS_TRUMP)
    return lowest(run_tops(winners))
