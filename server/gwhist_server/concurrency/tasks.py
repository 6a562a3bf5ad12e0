"""Background tasks, none of which can die unnoticed."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakSet

from tenacity import AsyncRetrying, RetryCallState, wait_exponential

from gwhist_server.model.errors import ArenaError, Unavailable

_MAX_RESTART_S = 60

_Result = TypeVar("_Result")
_cancelled: WeakSet[asyncio.Task[Any]] = WeakSet()

log = logging.getLogger(__name__)


class Supervisor:
    """Logs the traceback of any task of its own that fails."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._failure: asyncio.Future[str] = self._loop.create_future()
        self._is_stopping = False
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(
        self, name: str, work: Coroutine[Any, Any, _Result], *, essential: bool = False
    ) -> asyncio.Task[_Result]:
        """Unless it is essential, an ArenaError is its answer to whoever awaits it."""

        def finished(task: asyncio.Task[_Result]) -> None:
            self._tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if error and (essential or not isinstance(error, ArenaError)):
                log.error("The task '%s' failed", name, exc_info=error)
                if essential and not self._failure.done():
                    self._failure.set_result(name)

        task = asyncio.create_task(work, name=name)
        self._tasks.add(task)
        task.add_done_callback(finished)
        if self._is_stopping:
            task.cancel()
        return task

    async def run(
        self, work: Coroutine[Any, Any, _Result], if_stopped: str = "try again later"
    ) -> _Result:
        """Waits for work that goes on even if its caller leaves."""
        await asyncio.wait([task := self.start(repr(work), work)])
        if task.cancelled():
            raise Unavailable("the arena is stopping", if_stopped)
        return task.result()

    def run_from_thread(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        return asyncio.run_coroutine_threadsafe(self.run(work), self._loop).result()

    def call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """On the loop, from a thread."""

        async def call() -> _Result:
            return function(*arguments)

        return self.run_from_thread(call())

    def keep_running(self, name: str, work: Callable[[], Awaitable[None]]) -> asyncio.Task[None]:
        """Starts it again whenever it fails."""

        def report(attempt: RetryCallState) -> None:
            error = attempt.outcome.exception() if attempt.outcome else None
            message = "The task '%s' failed, and restarts in %g s"
            log.error(message, name, attempt.upcoming_sleep, exc_info=error)

        retrying = AsyncRetrying(wait=wait_exponential(max=_MAX_RESTART_S), before_sleep=report)
        return self.start(name, retrying(work))

    @contextmanager
    def stopping_on_failure(self) -> Iterator[None]:
        """Ends the block with ArenaError if an essential task fails."""
        task = asyncio.current_task()
        assert task is not None

        def stop(_failure: object) -> None:
            _cancel_once(task)

        self._failure.add_done_callback(stop)
        try:
            yield
        except asyncio.CancelledError:
            if not self._failure.done():
                raise
            raise ArenaError(
                f"the arena stopped, because {self._failure.result()} failed"
            ) from None
        finally:
            self._failure.remove_done_callback(stop)

    async def cancel_all(self) -> None:
        """Later ones too."""
        self._is_stopping = True
        await cancel_and_wait(self._tasks)


def _cancel_once(task: asyncio.Task[Any]) -> None:
    # A second cancellation would interrupt its clean-up. `Task.cancelling` cannot tell, because
    # an `asyncio.timeout` that has just run out sets that too.
    if task not in _cancelled:
        _cancelled.add(task)
        task.cancel()


async def cancel_and_wait(tasks: Iterable[asyncio.Task[Any]]) -> None:
    for task in (tasks := list(tasks)):
        _cancel_once(task)
    if tasks:
        await asyncio.wait(tasks)


async def finish_in_thread(function: Callable[..., _Result], *arguments: object) -> _Result:
    """Like `asyncio.to_thread`, but if it is cancelled, it waits for the thread to end."""
    running = asyncio.ensure_future(asyncio.to_thread(function, *arguments))
    try:
        return await asyncio.shield(running)
    finally:
        await asyncio.wait([running])
