"""The grandmaster's win rates with the luck taken out, beside the champion's, and its time."""

import argparse
import os
import random
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in a match. numpy reads it when it is imported.

import numpy as np

from gwhist.local import deal, play_match
from gwhist_bots.champion import Champion
from gwhist_bots.counter import Counter
from gwhist_bots.exact import Exact
from gwhist_bots.grandmaster import Grandmaster
from gwhist_bots.greedy import Greedy
from gwhist_server.analysis.luck import luck_of

MATCHES = [
    (Champion, "standard", 3000),
    (Champion, "free", 1000),
    *((bot, rules, 400) for bot in (Exact, Counter, Greedy) for rules in ("standard", "free")),
]


class Timed(Grandmaster):
    def __init__(self, hands):
        super().__init__()
        self.ms = np.zeros((hands, 26))

    def play(self, obs):
        began = time.process_time()
        card = super().play(obs)
        self.ms[obs.hand_number, len(obs.tricks)] = 1000 * (time.process_time() - began)
        return card


def results(bot, opponent, rules, hands, seed):
    """For each hand, 1 if `bot` won it, and the same less its luck."""
    games = play_match(bot, opponent, hands, rules=rules, seed=seed).games
    rng = random.Random(seed)  # Deals as `play_match` did.
    luck = np.concatenate([luck_of([(deal(rng, rules), bytes(game.plays))]) for game in games])
    seats = (1 + np.arange(hands)) % 2
    won = (np.array([game.winner for game in games]) == seats).astype(float)
    return won, won - luck * (1 - 2 * seats)


def percent(values):
    return f"{100 * values.mean():.1f} ± {196 * values.std(ddof=1) / len(values) ** 0.5:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponents", nargs="*", help="default: all four")
    parser.add_argument("--seed", type=int, default=7100)
    parser.add_argument("--share", type=float, default=1, help="of the usual number of hands")
    options = parser.parse_args()
    for seed, (opponent, rules, usual) in enumerate(MATCHES, start=options.seed):
        if options.opponents and opponent.__name__.lower() not in options.opponents:
            continue
        hands = max(2, round(usual * options.share))
        bot = Timed(hands)
        won, adjusted = results(bot, opponent(), rules, hands, seed)
        print(f"against {opponent.__name__.lower()}, {rules} rules, {hands} hands")
        print(f"  won {percent(won)}, luck-adjusted {percent(adjusted)}")
        if opponent is not Champion:
            _, baseline = results(Champion(), opponent(), rules, hands, seed)
            print(f"  champion {percent(baseline)}, gain {percent(adjusted - baseline)}")
        print(
            f"  ms a turn: mean {bot.ms.mean():.1f}, in stage one {bot.ms[:, :13].mean():.1f}, "
            f"in the slowest hand {bot.ms.mean(axis=1).max():.1f}, slowest {bot.ms.max():.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
