"""A process that plays the jobs that it reads, one at a time, until its input closes."""

import asyncio
import gc
import os
import pickle
import sys
import threading
from contextlib import suppress

from gwhist_server.errors import Outage, outage_in
from gwhist_server.hosting.helper import STOP_S
from gwhist_server.model.record import Record
from gwhist_server.tournament.job import Job, Priorities, play

LENGTH_BYTES = 8


async def _work() -> None:
    loop = asyncio.get_running_loop()
    orders: asyncio.Queue[tuple[Job, Priorities]] = asyncio.Queue()
    work = asyncio.current_task()
    assert work is not None

    def read_orders() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                loop.call_soon_threadsafe(orders.put_nowait, pickle.load(sys.stdin.buffer))
        # Nobody may be left to end a worker that is stuck. Its guards clear up after it.
        deadline = threading.Timer(STOP_S, os._exit, [1])
        deadline.daemon = True
        deadline.start()
        # The arena has stopped, died or called the match off.
        loop.call_soon_threadsafe(work.cancel)

    threading.Thread(target=read_orders).start()
    while True:
        job, priorities = await orders.get()
        result: Record | Outage | str
        try:
            result = await play(job.programs, job.format, job.host, priorities, job.seed)
        except Exception as error:
            result = outage_in(error) or f"{type(error).__name__}: {error}"
        data = pickle.dumps(result)
        with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
            pipe.write(len(data).to_bytes(LENGTH_BYTES) + data)


if __name__ == "__main__":
    gc.freeze()
    with suppress(asyncio.CancelledError):
        asyncio.run(_work())
