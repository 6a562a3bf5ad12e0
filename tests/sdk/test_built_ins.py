import hashlib
import random
import subprocess
import sys

import numpy as np
import pytest

from gwhist.local import deal, play_match
from gwhist_bots import BUILT_INS
from gwhist_bots.champion import Champion
from gwhist_bots.champion.network import load_networks
from gwhist_bots.counter import Counter
from gwhist_bots.exact import Exact
from gwhist_bots.greedy import Greedy
from gwhist_bots.random_bot import Random
from gwhist_server.hosting.built_ins import built_in_digest
from support.processes import ROOT


@pytest.mark.parametrize("rules", ["standard", "free"])
@pytest.mark.parametrize(
    ("stronger", "weaker", "hands"),
    [(Greedy, Random, 50), (Counter, Greedy, 1000), (Champion, Counter, 60)],
)
def test_each_beats_a_weaker_one(stronger, weaker, hands, rules):
    rate = play_match(stronger(), weaker(), hands, rules=rules, seed=1).win_rate
    assert rate > 0.5 + 1.96 * 0.5 / hands**0.5


def test_exact_is_counter_until_stage_two_and_then_never_does_worse():
    plain, exact = (play_match(bot(), Exact(), 40, seed=1) for bot in (Counter, Exact))
    gains = []
    for number, (one, other) in enumerate(zip(plain.games, exact.games, strict=True)):
        assert one.plays[:26] == other.plays[:26]
        gains.append(other.tricks_won[1 - number % 2] - one.tricks_won[1 - number % 2])
    assert min(gains) == 0 < max(gains)


def test_champion_plays_the_same_alone_and_in_a_batch():
    rng, bot, observations = random.Random(1), Champion(), []
    for rules in ("standard", "free") * 3:
        game = deal(rng, rules)
        for _ in range(26):
            observations.append(game.observe(game.turn))
            game.play(rng.choice(game.legal))
    assert bot.play_many(observations) == list(map(bot.play, observations))


def test_their_versions_and_play_are_those_that_courses_mark_against():
    assert {name: built_in_digest(name)[:12] for name in BUILT_INS} == {
        "random": "f198888af08e",
        "greedy": "fe5fb60187f5",
        "counter": "bad1b2b3841d",
        "exact": "679d3591c337",
        "champion": "7387faea4842",
    }
    plays = b"".join(bytes(g.plays) for g in play_match(Exact(), Counter(), 30, seed=1).games)
    assert hashlib.sha256(plays).hexdigest()[:12] == "47ba52553cb7"


def test_training_is_repeatable_and_gives_weights_that_play(tmp_path):
    files = tmp_path / "a.npz", tmp_path / "b.npz"
    for file in files:
        command = [sys.executable, "-m", "training.champion", "--rounds", "2", "--out", file]
        subprocess.run(command, cwd=ROOT, check=True)
    one, other = (load_networks(file)["lead"] for file in files)
    assert all(map(np.array_equal, one, other))
    assert len(play_match(Champion(files[0]), Random(), 2).games) == 2
