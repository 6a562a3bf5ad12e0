"""The SDK's fast paths beside their references. Times are CPU time, on one core."""

import random
import time
from unittest import mock

import numpy as np

from gwhist import DECK, Suit, _solver, _solver_py
from gwhist.batch import GameBatch, random_policy, simulate
from gwhist.local import deal
from gwhist.sampler import sample_game, sample_games
from gwhist.solver import COMPILED, solve
from gwhist_bots.counter import Counter

rng, generator = random.Random(1), np.random.default_rng(1)


def seconds(function, *cases):
    """The mean for a case."""
    start = time.process_time()
    for case in cases:
        function(*case)
    return (time.process_time() - start) / len(cases)


def endings(count):
    dealt = (rng.sample(DECK, 26) for _ in range(count))
    return [(cards[:13], cards[13:], rng.choice(list(Suit))) for cards in dealt]


def turns(hands):
    """Every stage-one turn with a choice, from hands between two `counter`s."""
    for _ in range(hands):
        game = deal(rng)
        while game.stock:
            obs = game.observe(game.turn)
            yield from [obs] * (len(obs.legal) > 1)
            game.play(Counter().play(obs))


def random_hand():
    game = deal(rng)
    while not game.is_over:
        game.play(rng.choice(game.legal))


def random_hands(size):
    games = GameBatch(size, rng=generator)
    while not games.is_over:
        games.step(random_policy(games.observe(), generator))


def simulations_in_50_ms(positions, size, **options):
    cases = [(obs, size // len(obs.legal)) for obs in positions]
    mean = seconds(lambda obs, n: simulate(obs, n, generator, **options), *cases)
    return 0.05 / mean * sum(n * len(obs.legal) for obs, n in cases) / len(cases)


def main():
    print(f"The solver is {'compiled' if COMPILED else 'not compiled'}.")
    with mock.patch.object(_solver, "search", _solver_py):
        seconds(solve, *endings(300))  # Fills its caches.
        slow = seconds(solve, *endings(500))
    fast = seconds(solve, *endings(20_000))
    print(f"solve: {1e6 * fast:.0f} µs; in Python {1e6 * slow:,.0f} µs; {slow / fast:.0f}×")

    positions = list(turns(6))
    tricks, wins = (simulations_in_50_ms(positions, 600, wins_only=one) for one in (False, True))
    print(f"simulations in 50 ms: {tricks:,.0f} for tricks, {wins:,.0f} with wins_only")

    slow, fast = seconds(random_hand, *[()] * 2000), seconds(random_hands, *[(4096,)] * 20) / 4096
    print(f"random hands a second: {1 / fast:,.0f}; with Game {1 / slow:,.0f}; {slow / fast:.0f}×")

    slow = seconds(sample_game, *[(obs, rng) for obs in positions for _ in range(20)])
    fast = seconds(sample_games, *[(obs, 200, rng) for obs in positions]) / 200
    print(f"sample_games: {1e6 * fast:.0f} µs a game; sample_game {1e6 * slow:.0f} µs")

    games = GameBatch.sample(positions[12], 1024, generator)
    each = seconds(lambda: games.observe().encode(), *[()] * 50) / 1024
    print(f"encode: {1e6 * each:.1f} µs a position")


if __name__ == "__main__":
    main()
