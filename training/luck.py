"""Trains the network that luck is measured with, on hands between a mix of players."""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np

from gwhist_bots import champion
from gwhist_bots.champion import critic, masks
from gwhist_bots.champion.network import load_networks
from gwhist_server.analysis.value_network import WEIGHTS, Positions, ValueNetwork
from training import players
from training.champion import batches, critic_gradient
from training.dealing import deal, draw
from training.endgame import leader_reward
from training.learner import Learner

ROUNDS = 4_000
TABLES = 256
SHARE_FREE = 0.2
RATE = 0.01
TD_LAMBDA = 0.5
DEALS_FOR_EACH_ROUND = 250
"""For the mean value of a deal, whose error is the only bias that luck has."""


def positions_of(tables):
    return Positions(tables.leader, tables.follower, tables.stock, tables.prize, tables.free)


def play(policies, rng):
    """Returns the positions before each trick, where the lead changed hands, and the result."""
    tables, seen, turned = deal(TABLES, SHARE_FREE, rng), [], []
    leader, follower = players.draw_styles(TABLES, rng), players.draw_styles(TABLES, rng)
    for _ in range(13):
        seen.append(positions_of(tables))
        tables = tables.lead(*players.choose(policies["lead"], tables.leader_view(), leader, rng))
        reply = players.choose(policies["reply"], tables.follower_view(), follower, rng)
        tables, won = tables.reply(*reply)
        leader, follower = np.where(won, follower, leader), np.where(won, leader, follower)
        turned.append(won)
        tables = draw(tables, rng)
    joined = Positions(*(np.concatenate(field, axis=-1) for field in zip(*seen, strict=True)))
    return joined, turned, np.sign(leader_reward(tables))


def targets_for(values, turned, result):
    """For each trick, a blend of the later values and the result, for whoever leads it."""
    targets, later = [], result
    for value, won in zip(values[::-1], turned[::-1], strict=True):
        targets.insert(0, np.where(won, -later, later))
        later = TD_LAMBDA * targets[0] + (1 - TD_LAMBDA) * value
    return np.concatenate(targets)


def train(rounds, rng):
    """It starts from the champion's critic, which lacks only the inputs for the face-up card."""
    policies = load_networks(champion.WEIGHTS)
    start = policies["critic"]
    learner = Learner(start._replace(read=np.pad(start.read, ((0, 2 * masks.PLANE), (0, 0)))))
    arrays = {"planes": masks._PLANES, "contests": critic._CONTESTS, "squeezed": critic._SQUEEZED}
    arrays = {name: table.astype(np.float16) for name, table in arrays.items()}
    inputs_of, errors, began = ValueNetwork(arrays).inputs, [], time.process_time()
    for done in range(1, rounds + 1):
        positions, turned, result = play(policies, rng)
        inputs = inputs_of(positions)
        values = critic.value_of(learner.average(inputs)).reshape(13, -1)
        targets = targets_for(values, turned, result)
        for batch in batches(len(targets), rng):
            gradient = partial(critic_gradient, targets[batch], errors)
            learner.step(inputs.take(batch, axis=1), gradient, RATE * (1 - (done - 1) / rounds))
        if done % 100 == 0:
            seconds = time.process_time() - began
            print(f"{done * TABLES:,} hands, {seconds:.0f} s, error {np.mean(errors):.4f}")
            errors.clear()
    return arrays | {name: w.astype(np.float16) for name, w in learner.average._asdict().items()}


def mean_deal(network, rounds, share_free, rng):
    deals = (deal(DEALS_FOR_EACH_ROUND, share_free, rng) for _ in range(rounds))
    return np.mean([network.chances(positions_of(tables)).mean() for tables in deals], dtype=float)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {TABLES} hands each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    arrays = train(args.rounds, rng)
    means = [mean_deal(ValueNetwork(arrays), args.rounds, free, rng) for free in (0, 1)]
    np.savez_compressed(args.out, mean_deal=np.float32(means), **arrays)


if __name__ == "__main__":
    main()
