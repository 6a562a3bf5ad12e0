"""Plays any legal card."""

from gwhist import Bot, Card, Observation


class Random(Bot):
    def play(self, obs: Observation) -> Card:
        return self.rng.choice(obs.legal)
