"""Chances of being the best, and ranges of places, against skills that are known."""

import numpy as np

from gwhist_server.pairing.round_robin import RoundRobin
from gwhist_server.rating.places import Places
from support.simulated import Field


def rows_of(field):
    wins, size = field.play_out(RoundRobin()).adjusted_wins, len(field.skills)
    return Places(range(1, size + 1), wins).chances_and_ranges(range(size))


def test_identical_bots_get_about_equal_chances():
    rows = np.array([rows_of(Field([0, 0, 0], seed)) for seed in range(100)])
    chances = rows[:, :, 0]
    assert np.allclose(chances.sum(axis=1), 1) and np.allclose(
        chances.mean(axis=0), 1 / 3, atol=0.05
    )
    assert np.median(chances.max(axis=1)) < 0.55 and (chances.max(axis=1) > 0.95).mean() <= 0.02
    assert (rows[:, :, 1:] == (1, 3)).all(axis=2).mean() > 0.9


def test_the_ranges_hold_the_true_places_and_the_chances_come_true():
    held, claimed, was_best = [], [], []
    for seed in range(80):
        field = Field(np.random.default_rng(seed).normal(0, 1, 8), seed, hands=40)
        rows = rows_of(field)
        held += [rows[n - 1][1] <= p <= rows[n - 1][2] for p, n in enumerate(field.strongest, 1)]
        claimed.append(max(rows)[0])
        was_best.append(rows.index(max(rows)) + 1 == field.strongest[0])
    assert np.mean(held) >= 0.95 and abs(np.mean(claimed) - np.mean(was_best)) < 0.1


def test_with_no_results_all_are_alike():
    rows = Places([1, 2], {}).chances_and_ranges([0, 1])
    assert all(abs(chance - 0.5) < 0.03 and places == [1, 2] for chance, *places in rows)
