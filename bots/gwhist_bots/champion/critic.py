"""Values a position between tricks, given both hands: real ones in training, guesses in play."""

import numpy as np

from gwhist_bots.champion.masks import PLANE, SUIT_SIZE, Floats, Masks, count, inputs_of
from gwhist_bots.champion.tables import Tables

_HALF = 7
_LOW = (1 << _HALF) - 1


def _squeeze_table() -> Masks:
    mask, kept = np.indices((_LOW + 1, _LOW + 1))
    squeezed = np.zeros_like(mask)
    for place in reversed(range(_HALF)):
        squeezed = np.where(kept >> place & 1, 2 * squeezed + (mask >> place & 1), squeezed)
    return squeezed.astype(np.int16).ravel()


def _contest_table() -> Floats:
    """What each player can expect from a suit, by the leader's mask under a bit for the length."""
    table = np.zeros((2 << SUIT_SIZE, 2, 8), dtype=np.float32)
    for layout in range(1, len(table)):
        owners = f"{layout:b}"[1:]
        table[layout] = _prospects(owners, "1"), _prospects(owners, "0")
    return table.reshape(len(table), -1) / np.float32(2)


def _prospects(owners: str, player: str) -> tuple[int, ...]:
    """`owners` runs from the lowest card to the highest."""
    mine = owners.count(player)
    theirs = len(owners) - mine
    top = len(owners) - len(owners.rstrip(player))
    contested = min(mine, theirs)
    return (
        top,
        min(top, theirs),
        mine if top >= theirs else 0,
        mine - contested,
        _unbeatable(owners, player),
        owners[len(owners) - contested :].count(player),
        2 * (mine == 0),
        2 * (mine > theirs),
    )


def _unbeatable(owners: str, player: str) -> int:
    exposed = 0
    for owner in owners:
        exposed = exposed + 1 if owner == player else max(exposed - 1, 0)
    return exposed


_SQUEEZED = _squeeze_table()
_CONTESTS = _contest_table()


def _squeeze(mask: Masks, kept: Masks) -> Masks:
    """The mask with every place outside `kept` closed up."""
    low = _SQUEEZED.take((mask & _LOW) << _HALF | kept & _LOW)
    high = _SQUEEZED.take(mask & ~_LOW | kept >> _HALF)
    return low | high << count(kept & _LOW)


def critic_inputs(tables: Tables) -> Floats:
    """For tables on which the trick's loser has yet to draw, so that luck is averaged out."""
    stock = count(tables.stock).sum(axis=0)
    last = stock == 1
    leader, follower = tables.leader, tables.follower | tables.stock * last
    held = leader | follower
    layout = _squeeze(leader, held)
    inputs = inputs_of(
        [np.zeros_like(held), layout, leader, follower, tables.stock * ~last],
        [
            tables.free & ~last,
            stock / 12,
            last,
            stock == 3,
            stock == 5,
            (count(leader) - count(follower)) / 2,
            count(leader & tables.public) * ~last / 2,
            count(follower & tables.public) * ~last / 2,
        ],
    )
    inputs[:, :, :PLANE] = _CONTESTS.take(layout | 1 << count(held), axis=0)
    return inputs


def value_of(outputs: Floats) -> Floats:
    """The leader's expected reward."""
    values: Floats = np.tanh(outputs.sum(axis=(0, 2)))
    return values
