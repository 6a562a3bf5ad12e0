import hashlib
import random
import shutil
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
from gwhist_bots.grandmaster import Grandmaster, playouts, search
from gwhist_bots.greedy import Greedy
from gwhist_bots.random_bot import Random
from gwhist_server.hosting import built_ins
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


@pytest.mark.parametrize("rules", ["standard", "free"])
def test_grandmaster_plays_legally_and_a_seed_repeats_it(rules):
    bot = Grandmaster()
    one, other = (play_match(bot, Random(), 3, rules=rules, seed=1).games for _ in range(2))
    assert [game.plays for game in one] == [game.plays for game in other]


def test_grandmaster_solves_nothing_in_stage_one_without_the_compiled_solver(monkeypatch):
    monkeypatch.setattr(search, "COMPILED", False)
    monkeypatch.delattr(playouts, "solve")
    assert all(game.is_over for game in play_match(Grandmaster(), Greedy(), 3, seed=1).games)


def test_grandmaster_spends_its_fixed_work_on_the_close_cards():
    rng, worth, tried = np.random.default_rng(1), np.array([-0.5, 0, 0.01, -0.6]), []

    def values_of(cards):
        tried.append(cards.tolist())
        noise = rng.normal(0, 0.2, (len(cards), search.GUESSES))
        return worth[cards, None] + noise - noise.mean(axis=1, keepdims=True)

    assert search._best_in_rounds(np.zeros(4), values_of) == 2
    assert tried == [[0, 1, 2, 3], *[[1, 2]] * 3]
    assert sum(map(len, tried)) * search.GUESSES <= search.PLAY_OUTS


def test_grandmaster_takes_turns_of_different_hands_under_one_number():
    rng, bot, observations = random.Random(1), Grandmaster(), []
    for rules in ("standard", "free"):
        game = deal(rng, rules)
        for _ in range(26):
            observations.append(game.observe(game.turn))
            game.play(rng.choice(game.legal))
    bot.rng = rng
    assert all(bot.play(obs) in obs.legal for obs in rng.sample(observations, len(observations)))


def test_grandmasters_version_covers_the_champions_weights(tmp_path, monkeypatch):
    before = built_in_digest("grandmaster")
    folder = shutil.copytree(ROOT / "bots" / "gwhist_bots", tmp_path / "bots")
    monkeypatch.setattr(built_ins, "_FOLDER", folder)
    assert built_in_digest.__wrapped__("grandmaster") == before
    (folder / "champion" / "weights.npz").write_bytes(b"")
    assert built_in_digest.__wrapped__("grandmaster") != before


def test_their_versions_and_play_are_those_that_courses_mark_against():
    assert {name: built_in_digest(name)[:12] for name in BUILT_INS} == {
        "random": "f198888af08e",
        "greedy": "fe5fb60187f5",
        "counter": "bad1b2b3841d",
        "exact": "679d3591c337",
        "champion": "7387faea4842",
        "grandmaster": "0e2a2f00d4af",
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
