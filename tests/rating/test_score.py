"""What cannot move a score, on made-up matches."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gwhist_server.model.format import Format
from gwhist_server.model.luck import LuckSums
from gwhist_server.model.record import Fault, Outcome
from gwhist_server.pairing.gauntlet import Gauntlet
from gwhist_server.pairing.round_robin import RoundRobin
from gwhist_server.rating.model import Skill
from gwhist_server.rating.score import Scores, less_luck
from support.simulated import Field, crashed

seeds = st.integers(0, 10_000)
pairings = st.sampled_from(
    [RoundRobin(), RoundRobin(cycles=2), RoundRobin(opponents=2), Gauntlet(benchmarks=2)]
)


def played(seed, pairing, crash_rate=0, size=7, spread=3):
    field = Field(np.random.default_rng(seed).normal(0, spread, size), seed, 0.35)
    field.crash_rates[:] = crash_rate
    return field, field.play_out(pairing).results


def scores(field, pairing, results):
    found = Scores(
        field.versions,
        results.values(),
        Format(),
        pairing.cycles,
        pairing.benchmarks_in(field.versions),
    )
    return {bot.id: found.of(bot) for bot in field.versions}


def with_hands(result, won, **changes):
    return result._replace(
        hands_won=(won, 100 - won), **{"luck": None, "luck_sums": None} | changes
    )


def as_the_model_says(field, results):
    def expected(fixture):
        first, second = (Skill(field.skills[n - 1], 0) for n in fixture[1:])
        return 100 * first.chance_against(second)

    return {key: with_hands(result, expected(key)) for key, result in results.items()}


@given(seeds, pairings, st.sampled_from([0, 0.2]), st.data())
def test_a_bot_never_gains_by_giving_up_whenever_and_however_it_does(seed, pairing, rate, data):
    field, results = played(seed, pairing, rate)
    sound = [key for key, result in results.items() if not result.faults]
    key, side = data.draw(st.sampled_from(sound)), data.draw(st.integers(0, 1))
    honest = results[key]
    kind = data.draw(st.sampled_from(["crash", "timeout", "no_show", "error"]))
    # It keeps any of the hands that it was going to win, and has finished any that it was not.
    kept = data.draw(st.integers(0, honest.hands_won[side]))
    lost = data.draw(st.integers(0, honest.hands_won[1 - side]))
    fault = Fault(side, kind, "", hands=100 - kept - lost)
    won = (kept, 100 - kept)[:: -1 if side else 1]
    cheat = honest._replace(hands_won=won, faults=[fault])
    if kind == "no_show":
        cheat = with_hands(cheat, 0, outcome=Outcome.WALKOVER, faults=[replace(fault, hands=0)])
        cheat = cheat._replace(hands_won=(0, 0))
    elif kind != "error":
        cheat = cheat._replace(luck_sums=LuckSums(kept + lost, (kept, lost)[side]))
    bot = key[1 + side]
    before, after = (scores(field, pairing, results | {key: r})[bot] for r in (honest, cheat))
    assert after <= before + 1e-6


@given(st.integers(1, 30), st.floats(-30, 30))
def test_a_hand_more_never_lowers_a_share(hands, luck):
    shares = [less_luck(won, hands, luck) for won in range(hands + 1)]
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    assert less_luck(hands - 1, hands, -luck) == pytest.approx(1 - shares[1])


@given(seeds, pairings, st.data())
def test_an_opponents_crash_is_worth_what_a_voided_match_is(seed, pairing, data):
    field, results = played(seed, pairing)
    key, side = data.draw(st.sampled_from(list(results))), data.draw(st.integers(0, 1))
    voided = scores(field, pairing, results | {key: results[key]._replace(counts=False)})
    after = scores(field, pairing, results | {key: crashed(key, [side])})
    del after[key[1 + side]]
    assert after == pytest.approx({bot: voided[bot] for bot in after})


@given(seeds, st.sampled_from([RoundRobin(), RoundRobin(opponents=4)]), st.data())
def test_voiding_a_match_that_told_nothing_new_moves_nobody(seed, pairing, data):
    field, results = played(seed, pairing, spread=1.5)
    results = as_the_model_says(field, results)
    key = data.draw(st.sampled_from(list(results)))
    after = scores(field, pairing, results | {key: results[key]._replace(counts=False)})
    assert after == pytest.approx(scores(field, pairing, results), abs=0.002)
    assert list(after.values()) == pytest.approx(field.true_scores(), abs=0.002)


def test_teammates_add_nothing_to_each_other_and_count_once_for_others():
    field, results = played(1, pairing := RoundRobin(), size=5)
    field.versions = [replace(bot, team_id=min(bot.id, 3)) for bot in field.versions]
    thrown = {key: with_hands(r, 0) for key, r in results.items() if min(key[1:]) >= 3}
    assert scores(field, pairing, results | thrown) == scores(field, pairing, results)
    found = Scores(field.versions, results.values(), Format())
    _, rival, *team = found.shares(field.versions[0], field.versions)
    assert found.of(field.versions[0]) == pytest.approx((rival + np.mean(team)) / 2, abs=1e-5)


def test_a_thrown_match_is_the_one_surprise():
    field, results = played(2, RoundRobin(), size=12, spread=1)
    assert not list(Scores(field.versions, results.values(), Format()).surprises())
    key = next(iter(results))
    results[key] = with_hands(results[key], 10)
    (found,) = Scores(field.versions, results.values(), Format()).surprises()
    assert (found.bot.id, found.opponent.id, found.share) == (key.second, key.first, 0.9)


@pytest.mark.parametrize("pairing", [RoundRobin(), RoundRobin(opponents=4)])
def test_the_interval_holds_the_truth_about_95_percent_of_the_time(pairing):
    held = []
    for seed in range(100):
        field, results = played(seed, pairing, size=12, spread=1.5)
        found = Scores(field.versions, results.values(), Format())
        for bot, truth in zip(field.versions, field.true_scores(), strict=True):
            low, high = found.interval(bot)
            held.append(low <= truth <= high)
    assert 0.93 < np.mean(held) < 0.98
