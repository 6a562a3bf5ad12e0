"""The one way in which the arena talks to a process of its own."""

import asyncio
import errno
import pickle
import subprocess
import sys

import pytest

from gwhist_server.hosting.child import Child, ChildFailed
from gwhist_server.model.errors import BadInput, Outage
from support.processes import wait_for


def test_a_child_answers_explains_failures_and_starts_again():
    async def calls():
        child = Child("builtins:eval")
        pid = await child.call("print('no reply') or __import__('os').getpid()")
        with pytest.raises(ChildFailed, match="ZeroDivisionError"):
            await child.call("1 / 0")
        with pytest.raises(Outage, match="disk is full"):
            await child.call(f"exec('raise OSError({errno.ENOSPC}, 0)')")
        assert await child.call("__import__('os').getpid()") == pid
        with pytest.raises(ChildFailed, match="died"):
            await child.call("__import__('os')._exit(1)")
        assert await child.call("__import__('asyncio').sleep(0, 'awaited')") == "awaited"
        await child.stop()

    asyncio.run(calls())


@pytest.mark.parametrize(
    "error", [BadInput("why", "give {hands}", "tables", "more"), Outage("why", "more", "wait")]
)
def test_an_error_keeps_its_fields_between_processes(error):
    async def call():
        child = Child("builtins:exec")
        try:
            await child.call("raise error", {"error": error})
        finally:
            await child.stop()

    with pytest.raises(type(error)) as raised:
        asyncio.run(call())
    assert vars(raised.value) == vars(error)


def test_a_child_that_is_stuck_still_ends_when_its_input_closes(tmp_path):
    code = "import gwhist_server.hosting.child as c; c.STOP_S = 0.1; c.main('builtins:exec')"
    stuck = "import time; open('begun', 'w'); time.sleep(120)"
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, stdin=subprocess.PIPE, bufsize=0
    ) as child:
        try:
            child.stdin.write(pickle.dumps((stuck,)))
            wait_for((tmp_path / "begun").exists)
            child.stdin.close()
            assert child.wait(30) == 1
        finally:
            child.kill()


def test_an_idle_child_ends_and_the_next_call_starts_another():
    async def run():
        child = Child("os:getpid", idle_s=0.01)
        first = await child.call()
        assert await child.wait() == 0
        assert await child.call() != first
        await child.stop()

    asyncio.run(run())
