"""However and whenever their owner stops, bots and workers do not stay behind."""

import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from support.processes import is_gone, wait_for

INTERRUPTED_WHILE_STARTING = """
import asyncio, os, pathlib, signal, sys, time
from gwhist_server.hosting.process import running

def interrupt(task):
    # The loop is held here, so the start is still under way once the child has a child.
    while not pathlib.Path("grandchild").exists():
        time.sleep(0.01)
    if sys.argv[1] == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    cancel(task)

def cancel(task):
    if task.cancel() and sys.argv[1] == "cancelled at every turn":
        task.get_loop().call_soon(cancel, task)

async def main():
    loop = asyncio.get_running_loop()
    script = "sleep 120 & echo $! > pid; mv pid grandchild; wait"
    # Two turns on, the child has been made and its pipes are being connected.
    loop.call_soon(loop.call_soon, interrupt, asyncio.current_task())
    async with running(["/bin/sh", "-c", script], cwd=None, env=os.environ):
        await asyncio.Event().wait()

asyncio.run(main())
"""


@pytest.mark.parametrize("fate", ["cancelled", "cancelled at every turn", "killed"])
def test_a_start_that_is_interrupted_leaves_no_process(tmp_path, fate):
    command = [sys.executable, "-c", INTERRUPTED_WHILE_STARTING, fate]
    owner = subprocess.run(command, cwd=tmp_path, timeout=30, capture_output=True, text=True)
    assert owner.returncode == -9 if fate == "killed" else "CancelledError" in owner.stderr
    with suppress(psutil.NoSuchProcess):
        grandchild = psutil.Process(int((tmp_path / "grandchild").read_text()))
        wait_for(lambda: is_gone(grandchild), 30)
