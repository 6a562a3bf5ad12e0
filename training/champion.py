"""Trains the champion's networks in self-play, from nothing."""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np

from gwhist_bots.champion import WEIGHTS
from gwhist_bots.champion.critic import value_of
from gwhist_bots.champion.masks import PLANE
from gwhist_bots.champion.policy import LEAD_SLOTS, NEVER, REPLY_SLOTS, by_hand
from training import self_play
from training.dealing import deal
from training.learner import Learner, new_network

ROUNDS = 20_000
TABLES = 128
BATCH = 512
SHARE_FREE = 0.25
RATE = 0.02
# A policy settles where each option's chance is proportional to exp(value / temperature).
FIRST_TEMPERATURE, LAST_TEMPERATURE = 0.02, 0.005
FLOOR = 0.1
ROUNDS_PER_REPORT = 100


def policy_gradient(slots, tried, values, temperature, outputs):
    """Towards a higher expected value, plus entropy, among the options that were tried."""
    scores = by_hand(outputs)
    logits = np.where(tried, np.take_along_axis(scores, slots, axis=1), NEVER)
    logits -= logits.max(axis=1, keepdims=True)
    chances = (np.exp(np.maximum(logits, -30)) + FLOOR) * tried
    chances /= chances.sum(axis=1, keepdims=True)
    gains = (values - temperature * logits) * tried
    gains -= (chances * gains).sum(axis=1, keepdims=True)
    gradient = np.zeros_like(scores)
    np.put_along_axis(gradient, slots, -chances * gains, axis=1)
    return gradient.reshape(len(slots), 4, -1).transpose(1, 0, 2)


def critic_gradient(targets, errors, outputs):
    error = value_of(outputs) - targets
    errors.append(np.mean(error**2))
    return np.broadcast_to(error[:, None], outputs.shape)


def batches(size, rng):
    return np.array_split(rng.permutation(size), max(size // BATCH, 1))


def train(rounds, rng):
    """Yields the networks from time to time, and at the end."""
    networks = {
        "lead": new_network(6 * PLANE, 96, 128, LEAD_SLOTS, rng),
        "reply": new_network(7 * PLANE, 64, 96, REPLY_SLOTS, rng),
        "critic": new_network(6 * PLANE, 64, 128, 1, rng),
    }
    learners = {role: Learner(network) for role, network in networks.items()}
    networks = {role: learner.average for role, learner in learners.items()}
    errors, start = [], time.process_time()
    for done in range(1, rounds + 1):
        progress = (done - 1) / rounds
        rate = RATE * (1 - progress)
        temperature = FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE) ** progress
        leads, replies, seen, targets = self_play.play(networks, deal(TABLES, SHARE_FREE, rng), rng)
        for role, (inputs, *trials) in (("lead", leads), ("reply", replies)):
            for batch in batches(inputs.shape[1], rng):
                gradient = partial(policy_gradient, *(part[batch] for part in trials), temperature)
                learners[role].step(inputs.take(batch, axis=1), gradient, rate)
        for batch in batches(len(targets), rng):
            gradient = partial(critic_gradient, targets[batch], errors)
            learners["critic"].step(seen.take(batch, axis=1), gradient, rate)
        if done % ROUNDS_PER_REPORT == 0 or done == rounds:
            seconds = time.process_time() - start
            print(f"{done * TABLES:,} hands, {seconds:.0f} s, critic's error {np.mean(errors):.4f}")
            errors.clear()
            yield networks


def save(networks, file):
    arrays = {
        f"{role}.{layer}": weights.astype(np.float16)
        for role in networks
        for layer, weights in networks[role]._asdict().items()
    }
    np.savez_compressed(file, **arrays)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {TABLES} hands each")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="written when training ends")
    parser.add_argument("--checkpoint", type=Path, help="written as it goes")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    for networks in train(args.rounds, np.random.default_rng(args.seed)):
        if args.checkpoint:
            save(networks, args.checkpoint)
    save(networks, args.out)


if __name__ == "__main__":
    main()
