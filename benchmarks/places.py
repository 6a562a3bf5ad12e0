"""How far bots end from their true places, through the real pairing and standings code."""

import argparse

import numpy as np

from gwhist_server.pairing.round_robin import RoundRobin
from support.simulated import Field

BOTS, VARIANCE_LEFT = 45, 0.35
ROWS = [
    # Its name, the spread of skills, opponents each, and how often a fifth of the bots crash.
    ("close", 0.7, 0, 0),
    ("wide", 2, 0, 0),
    ("close, with crashes", 0.7, 0, 0.3),
    ("close, 10 opponents", 0.7, 10, 0),
    ("wide, 10 opponents", 2, 10, 0),
]


def measure(seed, spread, opponents, crash_rate):
    """The mean error by points and by score, and the share of intervals that hold the truth."""
    field = Field(np.random.default_rng(seed).normal(0, spread, BOTS), seed, VARIANCE_LEFT)
    field.crash_rates[::5] = crash_rate
    truth = field.true_scores()
    true_places = (-truth).argsort().argsort() + 1
    tally, errors = field.play_out(RoundRobin(opponents=opponents)), []
    for placed_by in ("points", "score"):
        places = RoundRobin(placed_by=placed_by).standings(field.versions, tally)
        errors.append(np.mean([abs(place - true_places[bot.id - 1]) for place, bot in places]))
    scores = RoundRobin().scores(field.versions, tally)
    low, high = np.transpose([scores.interval(bot) for bot in field.versions])
    return *errors, np.mean((low <= truth) & (truth <= high))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    runs = parser.parse_args().runs
    print(f"{'field':<22}matches  by points  by score  interval covers")
    for name, spread, opponents, crash_rate in ROWS:
        results = [measure(seed, spread, opponents, crash_rate) for seed in range(runs)]
        points, score, covered = np.mean(results, axis=0)
        matches = RoundRobin(opponents=opponents).expected_matches(BOTS)
        print(f"{name:<22}{matches:7}{points:11.2f}{score:10.2f}{covered:17.1%}")


if __name__ == "__main__":
    main()
