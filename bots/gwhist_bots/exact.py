"""Plays stage one as `counter` does, and stage two perfectly."""

from gwhist import Bot, Card, Observation
from gwhist.deduce import opponent_hand
from gwhist.solver import best_card
from gwhist_bots.counter import play_for_prize


class Exact(Bot):
    def play(self, obs: Observation) -> Card:
        if len(obs.legal) == 1:
            return obs.legal[0]
        if obs.face_up is not None:
            return play_for_prize(obs, obs.face_up)
        return play_perfectly(obs)


def play_perfectly(obs: Observation) -> Card:
    """Stage two: the stock is gone, so the opponent holds every card that is left."""
    return best_card(obs.hand, opponent_hand(obs), obs.trump, obs.led)
