"""How often a podium is right, through the real pairing and rating code, on made-up hands."""

import argparse
import math

import numpy as np

from gwhist_server.pairing.podium import SURE, Podium
from gwhist_server.pairing.round_robin import RoundRobin
from gwhist_server.rating.solve import rate
from support.simulated import Field

PLACES = 3


def round_robin_is_right(field):
    (skills,) = rate(field.play_out(RoundRobin()).rated_wins)
    return sorted(skills, key=lambda n: -skills[n].rating)[:PLACES] == field.strongest[:PLACES]


def podium_outcomes(field, budgets):
    """For each budget: whether it is right, and whether it is called sure."""
    tally = None
    for budget in budgets:
        pairing = Podium(places=PLACES, max_matches=budget)
        tally = field.play_out(pairing, tally)
        top = [one.id for _, one in pairing.standings(field.versions, tally)[:PLACES]]
        is_sure = pairing.chance(field.versions, tally) >= SURE
        yield top == field.strongest[:PLACES], is_sure, len(tally.results)


def share(flags):
    rate = np.mean(flags)
    return f"{rate:.0%} ± {1.96 * math.sqrt(rate * (1 - rate) / len(flags)):.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--bots", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--variance-left", type=float, default=0.45)
    parser.add_argument("--budgets", type=int, nargs="+", default=[120, 150, 200, 250])
    args = parser.parse_args()
    plain, outcomes = [], []
    for seed in range(args.seed, args.seed + args.runs):
        skills = np.random.default_rng(seed).normal(0, 2, args.bots)
        plain.append(round_robin_is_right(Field(skills, seed, variance_left=None)))
        outcomes.append([*podium_outcomes(Field(skills, seed, args.variance_left), args.budgets)])
    print(f"plain round robin, {math.comb(args.bots, 2):,} matches: right {share(plain)}")
    for budget, (right, sure, used) in zip(
        args.budgets, np.transpose(outcomes, (1, 2, 0)), strict=True
    ):
        called = f"{right[sure == 1].sum()} of the {sure.sum()} called sure"
        print(f"podium, {budget} at most ({used.mean():.0f} used): right {share(right)}; {called}")


if __name__ == "__main__":
    main()
