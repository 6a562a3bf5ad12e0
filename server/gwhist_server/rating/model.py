"""TrueSkill's model of one game, taken from the trueskill package."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

with warnings.catch_warnings():
    # Its source has an invalid escape sequence, which warns whenever there is no bytecode.
    warnings.simplefilter("ignore")
    import trueskill

ENVIRONMENT = trueskill.TrueSkill(tau=0, draw_probability=0)
"""A bot version's skill does not drift, and a hand is never drawn."""
MU: float = ENVIRONMENT.mu
SIGMA: float = ENVIRONMENT.sigma
BETA: float = ENVIRONMENT.beta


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


Wins = Mapping[tuple[int, int], float]
"""How many hands the first player of each pair won against the second."""
Groups = list[dict[int, Skill]]
"""The skills in each group of players that results connect."""
