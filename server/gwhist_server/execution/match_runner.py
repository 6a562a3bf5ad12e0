"""A match as a function: versions and their builds go in, and a record with logs comes out."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager, suppress

from gwhist_server.execution.cores import two_free_cores
from gwhist_server.execution.hosted_bot import HostedBot
from gwhist_server.hosting.build import Build
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import Priority
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.match import Match
from gwhist_server.model.record import FaultKind, Hand, Record
from gwhist_server.referee.deals import draw_key
from gwhist_server.referee.match import play_match
from gwhist_server.referee.player import Entry

SUSPENDED_S = 5
_FROM_SILENCE = FaultKind.TIMEOUT, FaultKind.CRASH, FaultKind.DISCONNECT, FaultKind.NO_SHOW


async def run_match(
    match: Match,
    builds: Mapping[int, Build],
    host: Host,
    connected: Mapping[int, Entry] | None = None,
    round_lock: asyncio.Lock | None = None,
    before_launch: Callable[[], Awaitable[None]] | None = None,
) -> Record:
    """`builds` and `connected` are by side. Any side that is not connected gets a process."""
    hosted = {
        side: HostedBot(version, builds.get(side), host)
        for side, version in enumerate(match.versions)
        if side not in (connected or {})
    }
    entries = {side: bot.entry for side, bot in hosted.items()} | dict(connected or {})
    async with AsyncExitStack() as stack:

        async def launch() -> None:
            if before_launch:
                await before_launch()
            cores = stack.enter_context(two_free_cores()) if hosted and host.pin_cores else None
            for side, bot in hosted.items():
                priority = Priority(cores[side] if cores else None, host.nice)
                await stack.enter_async_context(bot.running(priority))

        # Drawn here, so that an attempt that is repeated for any reason has new deals.
        key = draw_key(match.seed)
        with _noting_suspension() as was_suspended:
            pair = entries[0], entries[1]
            record = await play_match(
                pair, match.format, key, round_lock, launch, match.is_anonymous
            )
        if was_suspended() and any(fault.kind in _FROM_SILENCE for fault in record.faults):
            raise ArenaError("the referee was suspended, which may be why a bot dropped out")
        stuck = {fault.side for fault in record.faults if fault.kind == FaultKind.TIMEOUT}
        endings = (bot.ask_where() if n in stuck else bot.let_finish() for n, bot in hosted.items())
        await asyncio.gather(*endings)
    logs = list(record.logs)
    for side, finished in hosted.items():
        logs[side] = finished.for_its_author(logs[side])
        for fault in (fault for fault in record.faults if fault.side == side):
            plain, fault.detail = fault.detail, finished.explained(fault.kind, fault.detail)
            logs[side] = logs[side].replace(
                f"] {finished.for_its_author(plain)}", f"] {fault.detail}", 1
            )
        logs[side] = finished.output + logs[side]
        for number, hand in enumerate(record.hands):
            if hand.reason and hand.winner != side:
                record.hands[number] = hand._replace(reason=finished.for_its_author(hand.reason))
    record.logs = logs[0], logs[1]
    return record


@contextmanager
def _noting_suspension() -> Iterator[Callable[[], bool]]:
    """The clock allows for it, but a bot's own time-outs and its connection may not."""
    loop = asyncio.get_running_loop()
    ticked, longest_gap = loop.time(), 0.0
    timer: asyncio.Handle

    def tick() -> None:
        nonlocal ticked, longest_gap, timer
        ticked, longest_gap = loop.time(), max(longest_gap, loop.time() - ticked)
        timer = loop.call_later(SUSPENDED_S / 5, tick)

    timer = loop.call_soon(tick)
    try:
        yield lambda: max(longest_gap, loop.time() - ticked) > SUSPENDED_S
    finally:
        timer.cancel()


async def run_in_worker(match: Match, builds: Mapping[int, Build], host: Host) -> Record:
    # gRPC passes each message through several threads. With SCHED_BATCH, which the bots inherit,
    # a thread that wakes does not interrupt the one that woke it, which halves context switches.
    # On a crowded machine it would instead delay every message.
    if host.pin_cores and hasattr(os, "SCHED_BATCH"):
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    return await run_match(match, builds, host)


def luck_in_worker(key: bytes, rules: str, hands: list[Hand]) -> list[int]:
    # Late, as numpy is 22% of `gwhist matches`.
    from gwhist_server.analysis.luck import measure_luck

    return measure_luck(key, rules, hands)
