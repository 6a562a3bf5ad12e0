"""The reward at the end of stage one."""

import numpy as np

from gwhist import _solver

# Winning is what counts. A little for the margin makes the reward less noisy.
REWARD_FOR_5_TO_8_TRICKS = np.array([-1, -0.8, 0.8, 1], dtype=np.float32)
# The champion's masks have the highest card in bit 0, and the solver's the lowest.
_REVERSED = np.array([int(f"{mask:013b}"[::-1], 2) for mask in range(1 << 13)])
_SHIFTS = 13 * np.arange(4)[:, None]


def leader_reward(tables):
    leaders, followers = (
        (_REVERSED[masks] << _SHIFTS).sum(axis=0).tolist()
        for masks in (tables.leader, tables.follower)
    )
    return REWARD_FOR_5_TO_8_TRICKS[list(map(_tricks_over_five, leaders, followers))]


def _tricks_over_five(leader, follower):
    wins = _solver.search.takes(leader, follower, 0, 7)
    return 2 * wins + _solver.search.takes(leader, follower, 0, 6 + 2 * wins)
