import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from gwhist import Bot, IllegalPlay
from gwhist.envs import gymnasium_env, pettingzoo_env
from gwhist_bots.greedy import Greedy
from gwhist_bots.random_bot import Random

OPTIONS = [{}, {"rules": "free", "stage_one_only": True, "render_mode": "ansi"}]


@pytest.mark.filterwarnings("ignore::UserWarning")  # Its advice against Dict spaces, and on names.
@pytest.mark.parametrize("options", OPTIONS)
def test_pettingzoos_own_checks(options):
    api_test(pettingzoo_env(**options), num_cycles=100)
    seed_test(lambda: pettingzoo_env(**options), num_cycles=100)


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("options", OPTIONS)
def test_gymnasiums_own_check(options):
    check_env(gymnasium_env(Random(), **options))


@pytest.mark.parametrize(("stage_one_only", "turns"), [(False, 26), (True, 13)])
def test_the_reward_is_the_hand_and_the_opponent_hears_of_it(stage_one_only, turns):
    class Watcher(Greedy):
        def on_hand_end(self, result):
            results.append(result)

    results, rewards = [], []
    env = gymnasium_env(Watcher(), stage_one_only=stage_one_only)
    for seed in range(12):
        env.reset(seed=seed)
        steps = [env.step(np.flatnonzero(env.action_masks())[-1]) for _ in range(turns)]
        assert [step[1:3] for step in steps[:-1]] == [(0, False)] * (turns - 1) and steps[-1][2]
        rewards.append(steps[-1][1])
    assert rewards == [-1 if result.won else 1 for result in results] and sum(rewards) < 0
    assert [result.hand_number for result in results] == list(range(12))
    assert {result.observation.seat for result in results} == {0, 1}


def test_an_illegal_card_loses_the_hand_but_the_opponents_raises():
    env = pettingzoo_env()
    env.reset(seed=1)
    assert not env.observe("dealer")["action_mask"].any()
    env.step(env.observe("leader")["action_mask"].argmin())
    assert env.rewards == {"leader": -1, "dealer": 1} and all(env.terminations.values())

    class Cheat(Bot):
        def play(self, obs):
            return obs.face_up

    env = gymnasium_env(Cheat())
    with pytest.raises(IllegalPlay):
        env.step(env.reset(seed=1)[1]["action_mask"].argmax())
