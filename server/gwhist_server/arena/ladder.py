"""Keeps the ladder supplied with entrants and their ratings."""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import runnable
from gwhist_server.model.errors import ArenaError, Unavailable
from gwhist_server.model.version import Version
from gwhist_server.rating.model import Groups

_REFRESH_S = 1.0
_SLEEP_FOR_EACH_SECOND_OF_WORK = 10


async def run_ladder(arena: Arena) -> None:
    """Until cancelled."""
    ladder, format = arena.scheduler.ladder, arena.settings.format
    ladder.measures_luck = arena.settings.luck
    while True:
        began = time.monotonic()
        if not arena.settings.ladder:
            ladder.update(format, [], [], {})
        elif not arena.scheduler.has_tournaments:
            with suppress(Unavailable):  # The scheduler reports a database that is away.
                ladder.update(format, *await asyncio.to_thread(_read_board, arena))
        worked_s = time.monotonic() - began
        await asyncio.sleep(max(_REFRESH_S, _SLEEP_FOR_EACH_SECOND_OF_WORK * worked_s))


def _read_board(arena: Arena) -> tuple[list[Version], Groups, dict[int, Counter[int]]]:
    field = []
    with arena.boards.of_rules(arena.settings.format.rules) as board:
        for version in board.versions.values():
            if version.is_entered:
                with suppress(ArenaError):  # Without a sandbox, the others still play.
                    field.append(runnable(arena, version))
        return field, board.groups, {one.id: board.tally.matches[one.id].copy() for one in field}
