"""The solver's time on random 13-card positions, and its memory over many of them."""

import argparse
import os
import random
import statistics
import time

from benchmarks.memory import peak_mb
from gwhist import DECK, Suit
from gwhist.solver import best_card, card_values, solve

REPORTS = 5


def seconds_for(function, rng):
    cards = rng.sample(DECK, 26)
    start = time.process_time()
    function(cards[:13], cards[13:], rng.choice(list(Suit)))
    return time.process_time() - start


def summary(seconds):
    return (
        f"mean {1000 * statistics.fmean(seconds):.2f} ms, "
        f"median {1000 * statistics.median(seconds):.2f} ms, worst {1000 * max(seconds):.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solves", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)

    print(f"before solving: peak {peak_mb(os.getpid()):.0f} MB")
    for report in range(1, REPORTS + 1):
        seconds = [seconds_for(solve, rng) for _ in range(max(args.solves // REPORTS, 1))]
        print(
            f"solve, up to {report * len(seconds):,}: {summary(seconds)}; "
            f"peak {peak_mb(os.getpid()):.0f} MB",
            flush=True,
        )
    for function in (best_card, card_values):
        print(f"{function.__name__}: {summary([seconds_for(function, rng) for _ in range(300)])}")


if __name__ == "__main__":
    main()
