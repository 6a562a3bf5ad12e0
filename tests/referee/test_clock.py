"""The bank, and waiting."""

import asyncio
import os
import random
import threading
import time

import psutil
import pytest

from gwhist_server.concurrency.cpu_meter import CpuMeter
from gwhist_server.concurrency.waiting import MAX_SLOWDOWN, wait_fairly
from gwhist_server.hosting.process import running
from gwhist_server.model.format import Format
from gwhist_server.model.record import Timing
from gwhist_server.referee.clock import Clock, pace_warning

EARLY, LATE = [0.0999] * 13 + [0] * 13, [0] * 13 + [0.0999] * 13


def batches(hands, tables, rng):
    """Hand numbers and their turn, in lockstep, each trick split between two batches at random."""
    for first in range(0, hands, tables):
        numbers = list(range(first, min(hands, first + tables)))
        for turn in range(26):
            rng.shuffle(numbers)
            split = rng.randint(0, len(numbers))
            yield from ((part, turn) for part in (numbers[:split], numbers[split:]) if part)


@pytest.mark.parametrize("tables", [1, 2, 7, 100, 500])
@pytest.mark.parametrize("bank_s", [0, 10])
def test_under_the_allowance_over_each_hand_never_loses_on_time(tables, bank_s):
    rng = random.Random(tables)
    for shapes in ([EARLY], [LATE], [LATE, EARLY], [rng.sample(EARLY, 26) for _ in range(5)]):
        clock = Clock(Format(bank_s=bank_s), 0)
        for hands, turn in batches(3 * tables, tables, rng):
            taken = sum(shapes[hand // tables % len(shapes)][turn] for hand in hands)
            assert taken <= clock.begin(hands) <= bank_s + 0.1 * len(hands) + 1e-9
            clock.charge(taken)
            for hand in hands if turn == 25 else ():
                clock.hand_ended(hand)


@pytest.mark.parametrize("seed", range(10))
def test_a_plain_bank_is_the_least_that_a_bot_gets(seed):
    rng, clock, bank = random.Random(seed), Clock(Format(), 0.25), 10
    for hands, turn in batches(60, 20, rng):
        plain, promised = (left + 0.05 * len(hands) + 0.25 for left in (bank, clock.bank))
        assert clock.begin(hands) + 1e-9 >= promised >= plain - 1e-9
        clock.charge(taken := rng.choice([0, 0, rng.uniform(0, plain)]))
        bank = min(10, plain - taken)
        for hand in hands if turn == 25 else ():
            clock.hand_ended(hand)


def test_a_hand_that_is_cut_short_leaves_no_debt():
    clock = Clock(Format(bank_s=1), 0)
    for _ in range(13):
        clock.begin(range(100))
        clock.charge(9.99)
    assert clock.bank < -60
    for hand in range(100):
        clock.hand_ended(hand)
    assert clock.bank == 1


@pytest.mark.parametrize(
    ("pace", "is_warned"),
    [(EARLY, False), ([3, *EARLY[1:]], False), ([0.06] * 26, True), ([0, 0.4, *[0] * 24], True)],
)
def test_a_short_match_foretells_a_full_one(pace, is_warned):
    timing = Timing(by_turn=[[4 * seconds, 4] for seconds in pace])
    assert ("run out of time" in pace_warning(Format(hands=4), timing)) == is_warned


def test_a_stall_of_the_referee_is_not_charged():
    async def stall_while_waiting():
        loop = asyncio.get_running_loop()
        reply = asyncio.Event()
        loop.call_soon(time.sleep, 1)
        loop.call_soon(reply.set)
        return await wait_fairly(reply, 0.5)

    assert asyncio.run(stall_while_waiting()) <= 0.1


def test_a_wait_ends_even_if_all_of_it_is_refunded():
    class Starved:
        refunded_s = 0

        async def refund(self, waited_s, **_):
            self.refunded_s += waited_s
            return waited_s

    async def wait():
        return await wait_fairly(asyncio.Event(), 0.01, meter)

    meter = Starved()
    assert asyncio.run(wait()) is None and meter.refunded_s >= MAX_SLOWDOWN * 0.01


def test_slow_sampling_holds_up_no_loop_and_is_not_charged(monkeypatch):
    monkeypatch.setattr(psutil.Process, "children", lambda *_, **__: time.sleep(1) or [])

    async def answer_during_a_sample():
        loop = asyncio.get_running_loop()
        reply, began, answered = asyncio.Event(), loop.time(), []
        loop.call_later(0.6, lambda: answered.append(loop.time() - began) or reply.set())
        return await wait_fairly(reply, 0.5, CpuMeter(os.getpid(), None)), answered[0]

    charged, answered_after = asyncio.run(answer_during_a_sample())
    assert charged < 0.5 and answered_after < 1.2


def test_strays_are_looked_for_off_the_loop(monkeypatch):
    threads = []
    monkeypatch.setattr(psutil, "pids", lambda: threads.append(threading.current_thread()) or [])

    async def run():
        async with running(["true"], cwd=None, env=os.environ, marker="mine"):
            pass

    asyncio.run(run())
    assert threads and threading.current_thread() not in threads
