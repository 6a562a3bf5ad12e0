"""A mix of players for stage one: the champion's policy, card counters, and some slips."""

import numpy as np

from gwhist_bots.champion import policy
from gwhist_bots.champion.masks import SUIT_SIZE, count
from gwhist_bots.champion.tables import ROWS, card_from
from gwhist_bots.counter import TRUMP_BONUS, WORTH_KEPT_PER_HIGHER_CARD, WORTH_OF_THE_LEAD

SHARE_OF_COUNTERS = 0.6
SHARE_OF_SLIPS = 0.02

_BITS = (1 << np.arange(SUIT_SIZE)).astype(np.int16)
_WORTH = WORTH_KEPT_PER_HIGHER_CARD ** np.arange(SUIT_SIZE) + TRUMP_BONUS * (ROWS == 0)
_WORTH = _WORTH[:, None].astype(np.float32)


def draw_styles(tables, rng):
    """True for a card counter."""
    return rng.random(tables) < SHARE_OF_COUNTERS


def choose(network, view, is_counter, rng):
    """The row and bit of a card on each table."""
    is_led = view.led != 0
    must_follow = (is_led & (view.mine != 0)).any(axis=0) & ~view.free
    legal = view.mine * (is_led | ~must_follow)
    slip = card_from(legal, rng.random(len(is_counter)))
    rows, bits = slip.argmax(axis=0), slip.max(axis=0)
    is_careful = rng.random(len(is_counter)) >= SHARE_OF_SLIPS
    if len(some := np.flatnonzero(is_careful & is_counter)):
        rows[some], bits[some] = _count_cards(view.pick(some), legal[:, some])
    if len(some := np.flatnonzero(is_careful & ~is_counter)):
        rows[some], bits[some] = policy.choose(network, view.pick(some))
    return rows, bits


def _count_cards(view, legal):
    """Nearly as `counter` plays. Arrays have the shape (suits, tables, places)."""

    def total_worth(masks):
        return ((masks[:, :, None] & _BITS != 0) * _WORTH).sum(axis=(0, 2))

    unseen = count(view.unseen).sum(axis=0, dtype=np.float32)
    stake = 2 * (total_worth(view.prize) - total_worth(view.unseen) / unseen) + WORTH_OF_THE_LEAD
    if view.led.any():
        led = view.led[:, :, None]
        chance = np.where(led != 0, led > _BITS, ROWS[:, None] == 0)
    else:
        not_held = 1 - (13 - count(view.known).sum(axis=0, dtype=np.float32)) / unseen
        chance = not_held[:, None] ** count(view.unseen[:, :, None] & _BITS - 1)
        chance *= view.known[:, :, None] & _BITS - 1 == 0
    scores = np.where(legal[:, :, None] & _BITS, chance * stake[:, None] - _WORTH, -99)
    rows, places = np.divmod(policy.by_hand(scores).argmax(axis=1), SUIT_SIZE)
    return rows, _BITS[places]
