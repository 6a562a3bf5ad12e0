import asyncio
from contextlib import suppress

import pytest

from gwhist_server.concurrency.tasks import Supervisor, cancel_and_wait
from gwhist_server.model.errors import ArenaError, BadInput
from support.scheduling import now


async def fail(error):
    raise error


async def test_a_task_that_dies_is_logged_and_restarts_ever_more_slowly(caplog):
    starts = []

    async def work():
        starts.append(now())
        if len(starts) < 4:
            raise KeyError("a bug")

    await Supervisor().keep_running("work", work)
    assert starts == [0, 1, 3, 7] and caplog.text.count("KeyError: 'a bug'") == 3


async def test_an_essential_task_that_dies_stops_the_arena(caplog):
    tasks = Supervisor()
    tasks.start("the scheduler", fail(KeyError("a bug")), essential=True)
    with pytest.raises(ArenaError, match="the scheduler failed"), tasks.stopping_on_failure():
        await asyncio.sleep(10)
    assert "Traceback" in caplog.text


@pytest.mark.parametrize(("error", "is_logged"), [(BadInput("no"), False), (KeyError(), True)])
async def test_a_bug_is_logged_though_nobody_awaits_its_task(caplog, error, is_logged):
    tasks = Supervisor()
    with tasks.stopping_on_failure():
        tasks.start("a submission", fail(error))
        await asyncio.sleep(10)
    assert ("Traceback" in caplog.text) == is_logged


async def test_a_task_is_cancelled_even_as_its_own_timeout_runs_out():
    async def poll():
        for _ in range(10):
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await asyncio.Future()

    task = asyncio.create_task(poll())
    await asyncio.sleep(1)
    await cancel_and_wait([task])
    assert task.cancelled()
