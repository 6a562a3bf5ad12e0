"""The smallest useful bot. Try it: gwhist tournament bots/examples/python random"""

from gwhist import Bot, Card, Observation


class Lowest(Bot):
    # One instance plays many hands, interleaved. All that it needs is in the observation;
    # keep any state of your own by obs.hand_number.
    def play(self, obs: Observation) -> Card:
        return min(obs.legal, key=lambda card: card.rank)
