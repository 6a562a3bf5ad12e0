"""Write a German Whist bot.

from gwhist import Bot, Card, Observation

class Lowest(Bot):
    def play(self, obs: Observation) -> Card:
        return min(obs.legal, key=lambda card: card.rank)
"""

# Every match pays for this import twice, so nothing here may load gRPC or numpy.
from gwhist._bot import Bot, HandResult, MatchInfo, MatchResult
from gwhist._cards import DECK, Card, Suit
from gwhist._game import Game, IllegalPlay
from gwhist._observation import Observation, Trick

# No public index takes a version with a +, so pinning this one cannot fetch a stranger's package.
__version__ = "0.2.0+local"

__all__ = [
    "DECK",
    "Bot",
    "Card",
    "Game",
    "HandResult",
    "IllegalPlay",
    "MatchInfo",
    "MatchResult",
    "Observation",
    "Suit",
    "Trick",
]
