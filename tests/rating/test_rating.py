import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gwhist_server.rating import solve
from gwhist_server.rating.model import ENVIRONMENT, MU, Skill, trueskill
from gwhist_server.rating.solve import rate


def test_one_game_is_the_packages_own_update():
    new = ENVIRONMENT.create_rating
    (skills,) = rate({(1, 2): 1})
    for player, expected in zip(
        (1, 2), trueskill.rate_1vs1(new(), new(), env=ENVIRONMENT), strict=True
    ):
        assert (skills[player].mu, skills[player].sigma) == pytest.approx(
            (expected.mu, expected.sigma), abs=1e-4
        )


PAIRS = st.tuples(st.integers(0, 6), st.integers(0, 6)).filter(lambda pair: pair[0] != pair[1])


@given(st.dictionaries(PAIRS, st.integers(0, 2000)), st.randoms(use_true_random=False))
def test_neither_order_nor_numbering_matters(wins, rng):
    names = rng.sample(range(7), 7)
    results = rng.sample(list(wins.items()), len(wins))
    assert rate(dict(results)) == rate(wins)
    renamed = rate({(names[a], names[b]): count for (a, b), count in results})
    renamed = {player: skill for group in renamed for player, skill in group.items()}
    for group in rate(wins):
        assert np.mean([skill.mu for skill in group.values()]) == pytest.approx(MU, abs=0.01)
        for player, skill in group.items():
            assert renamed[names[player]].mu == pytest.approx(skill.mu, abs=0.01)


def test_about_95_percent_of_true_skills_are_inside_the_interval():
    rng, inside = np.random.default_rng(1), []
    for _ in range(30):
        truth = rng.normal(0, 4, 30)
        truth += MU - truth.mean()
        wins = {}
        for a, b in combinations(range(30), 2):
            wins[a, b] = int(
                rng.binomial(100, Skill(truth[a], 0).chance_against(Skill(truth[b], 0)))
            )
            wins[b, a] = 100 - wins[a, b]
        inside += [abs(s.mu - truth[n]) < 1.96 * s.sigma for n, s in rate(wins)[0].items()]
    assert 0.93 < np.mean(inside) < 0.98


def test_groups_are_rated_apart():
    groups = rate({(1, 2): 9, (3, 4): 5, (4, 5): 5, (2, 3): 0})
    assert [set(group) for group in groups] == [{3, 4, 5}, {1, 2}]


@pytest.mark.parametrize("wins", [{(1, 2): 100_000}, {(n, n + 1): 1000 for n in range(40)}])
def test_lopsided_results_settle(wins, monkeypatch):
    (skills,) = rate(wins)
    assert all(skills[a].mu > skills[b].mu for a, b in wins)
    monkeypatch.setattr(solve, "_MAX_SWEEPS", solve._MAX_SWEEPS - 1)
    assert rate(wins) == [skills]


def test_importing_without_bytecode_gives_no_warning(tmp_path):
    code = "import numpy, sys; sys.pycache_prefix = sys.argv[1]; import gwhist_server.rating.model"
    assert subprocess.run([sys.executable, "-W", "error", "-c", code, tmp_path]).returncode == 0
