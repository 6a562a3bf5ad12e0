"""A match as a function: programs and a format go in, and a record with logs comes out."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import Priority
from gwhist_server.model.format import Format
from gwhist_server.model.program import Program
from gwhist_server.model.record import FaultKind, Record
from gwhist_server.referee.deals import draw_key
from gwhist_server.referee.match import play_match
from gwhist_server.referee.player import Entry
from gwhist_server.tournament.hosted_bot import HostedBot

Priorities = tuple[Priority, Priority]


@dataclass(frozen=True)
class Job:
    """A match between hosted bots. It can be pickled, and holds no key."""

    programs: tuple[Program, Program]
    format: Format
    host: Host
    seed: str | None = None


async def play(
    sides: Sequence[Program | Entry],
    format: Format,
    host: Host,
    priorities: Priorities,
    seed: str | None = None,
    round_lock: asyncio.Lock | None = None,
) -> Record:
    """A side is a program to start, or a bot that is connected already."""
    hosted: dict[int, HostedBot] = {}
    async with AsyncExitStack() as stack:
        entries = []
        for side, bot in enumerate(sides):
            if isinstance(bot, Program):
                started = HostedBot.started(bot, host, priorities[side])
                hosted[side] = await stack.enter_async_context(started)
            entries.append(hosted[side].entry if isinstance(bot, Program) else bot)
        # Drawn here, so that an attempt that is repeated for any reason has new deals.
        record = await play_match((entries[0], entries[1]), format, draw_key(seed), round_lock)
        stuck = {fault.side for fault in record.faults if fault.kind == FaultKind.TIMEOUT}
        await asyncio.gather(
            *(bot.let_finish() for side, bot in hosted.items() if side not in stuck)
        )
    logs = list(record.logs)
    for side, finished in hosted.items():
        logs[side] = finished.output + finished.without_token(logs[side])
        for fault in record.faults:
            fault.detail = finished.without_token(fault.detail)
    record.logs = logs[0], logs[1]
    return record
