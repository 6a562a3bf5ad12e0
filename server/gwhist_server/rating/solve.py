"""Ratings from win counts: TrueSkill's update, repeated over all results until it settles."""

from collections import defaultdict
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gwhist_server.rating.model import BETA, ENVIRONMENT, MU, SIGMA, Groups, Skill, Wins

_TOLERANCE = 1e-6
_MAX_SWEEPS = 20_000
_MIN_STEP = 0.1
# Beyond this many standard deviations the package's functions lose precision, then raise.
_WIDEST_GAP = 8.0
_STEP = 0.005

Floats = NDArray[np.float64]


def rate(wins: Wins) -> Groups:
    """One dict for each group of players that results connect, the largest group first."""
    pairs = sorted(pair for pair, count in wins.items() if count)
    group_of = {player: {player} for pair in pairs for player in pair}
    for winner, loser in pairs:
        if loser not in (group := group_of[winner]):
            group |= group_of[loser]
            group_of |= dict.fromkeys(group_of[loser], group)
    pairs_by_group = defaultdict(list)
    for pair in pairs:
        pairs_by_group[id(group_of[pair[0]])].append(pair)
    groups = [_rate_group(members, wins) for members in pairs_by_group.values()]
    return sorted(groups, key=len, reverse=True)


def _rate_group(pairs: list[tuple[int, int]], wins: Wins) -> dict[int, Skill]:
    """Expectation propagation, with one message for all the hands that A won against B.

    Arrays have a column for each pair; row 0 is about the winner and row 1 about the loser.
    Gaussians are held as a precision and a precision times the mean (`pull`), which add.
    """
    players, flat_index = np.unique(np.array(pairs).T.ravel(), return_inverse=True)
    index = flat_index.reshape(2, -1)
    count = np.array([wins[pair] for pair in pairs], dtype=np.float64)
    direction = np.array([[1.0], [-1.0]])

    def belief(prior: float, messages: Floats) -> Floats:
        return np.asarray(prior + np.bincount(flat_index, (count * messages).ravel()))

    sent_precision, sent_pull = np.zeros(index.shape), np.zeros(index.shape)
    mu, sigma = np.full(len(players), MU), np.full(len(players), SIGMA)
    step, moved = 0.5, np.zeros(2 * len(players))
    for _ in range(_MAX_SWEEPS):
        # What is believed of each player without one of this pair's hands.
        precision = sigma**-2
        variance = 1 / (precision[index] - sent_precision)
        mean = ((mu * precision)[index] - sent_pull) * variance
        spread = np.sqrt(2 * BETA**2 + variance[0] + variance[1])
        v, w = win_corrections((mean[0] - mean[1]) / spread)
        # Step towards the message that would turn that belief into TrueSkill's updated one.
        new_precision = w / (spread**2 - variance * w)
        new_pull = mean * new_precision + direction * v / spread * (1 + variance * new_precision)
        sent_precision += step * (new_precision - sent_precision)
        sent_pull += step * (new_pull - sent_pull)

        precision = belief(SIGMA**-2, sent_precision)
        # Results fix only differences. Left alone, the group's mean would creep to MU very slowly.
        sent_pull += sent_precision * (MU - np.mean(belief(MU / SIGMA**2, sent_pull) / precision))
        before, moved_before = np.concatenate([mu, sigma]), moved
        mu, sigma = belief(MU / SIGMA**2, sent_pull) / precision, precision**-0.5
        moved = np.concatenate([mu, sigma]) - before
        if np.abs(moved).max() < _TOLERANCE:
            break
        # A record like 10,000 to 0 swings to and fro for ever unless the step shrinks.
        if moved @ moved_before < -0.8 * (moved_before @ moved_before):
            step = max(_MIN_STEP, 0.8 * step)
    return dict(zip(players.tolist(), map(Skill, mu.tolist(), sigma.tolist()), strict=True))


@cache
def _corrections() -> tuple[Floats, Floats]:
    gaps = np.arange(-_WIDEST_GAP, _WIDEST_GAP + 2 * _STEP, _STEP).tolist()
    return (
        np.array([ENVIRONMENT.v_win(gap, 0) for gap in gaps]),
        np.array([ENVIRONMENT.w_win(gap, 0) for gap in gaps]),
    )


def win_corrections(gap: Floats) -> tuple[Floats, Floats]:
    """TrueSkill's v and w for wins, given each winner's lead in standard deviations."""
    position = (np.clip(gap, -_WIDEST_GAP, _WIDEST_GAP) + _WIDEST_GAP) / _STEP
    below = position.astype(np.intp)
    share = position - below
    v, w = (table[below] + share * np.diff(table)[below] for table in _corrections())
    return v, w
