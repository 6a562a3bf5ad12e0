"""Reads the opponent's plays, and looks three tricks ahead with the champion's networks."""

import numpy as np

from gwhist import Bot, Card, HandResult, MatchInfo, Observation
from gwhist_bots.champion import WEIGHTS
from gwhist_bots.champion.network import load_networks
from gwhist_bots.exact import play_perfectly
from gwhist_bots.grandmaster.belief import Belief
from gwhist_bots.grandmaster.search import choose_card


class Grandmaster(Bot):
    def __init__(self) -> None:
        self._networks = load_networks(WEIGHTS)
        self._beliefs: dict[int, Belief] = {}

    def play(self, obs: Observation) -> Card:
        if obs.stage == 2:
            return obs.legal[0] if len(obs.legal) == 1 else play_perfectly(obs)
        belief = self._beliefs.get(obs.hand_number)
        if belief is None or not belief.follows(obs):
            belief = self._beliefs[obs.hand_number] = Belief()
        rng = np.random.default_rng(self.rng.getrandbits(64))
        return choose_card(self._networks, obs, belief, rng)

    def on_match_start(self, match: MatchInfo) -> None:
        self._beliefs.clear()

    def on_hand_end(self, result: HandResult) -> None:
        self._beliefs.pop(result.hand_number, None)
