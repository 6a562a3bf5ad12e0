"""TrueSkill's model of one game, taken from the trueskill package and applied to arrays."""

import math
import warnings
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

with warnings.catch_warnings():
    # Its source has an invalid escape sequence, which warns whenever there is no bytecode.
    warnings.simplefilter("ignore")
    import trueskill

Floats = NDArray[np.float64]

ENVIRONMENT = trueskill.TrueSkill(tau=0, draw_probability=0)
"""A bot version's skill does not drift, and a hand is never drawn."""
MU: float = ENVIRONMENT.mu
SIGMA: float = ENVIRONMENT.sigma
BETA: float = ENVIRONMENT.beta

# Beyond this many standard deviations the package's functions lose precision, then raise.
_WIDEST_GAP = 8.0
_STEP = 0.005


@dataclass(frozen=True)
class Skill:
    mu: float = MU
    sigma: float = SIGMA

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma

    def chance_against(self, other: "Skill") -> float:
        """The predicted chance of winning one hand."""
        spread = math.sqrt(2 * BETA**2 + self.sigma**2 + other.sigma**2)
        return float(ENVIRONMENT.cdf((self.mu - other.mu) / spread))

    def close_to(self, other: "Skill") -> bool:
        """Whether the 95% interval of the difference includes zero."""
        return abs(self.mu - other.mu) < 1.96 * math.hypot(self.sigma, other.sigma)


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
