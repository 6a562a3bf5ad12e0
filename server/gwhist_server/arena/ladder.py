"""Keeps the ladder supplied with entrants and their ratings."""

import asyncio
import time
from contextlib import suppress

from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import contestant_for
from gwhist_server.errors import ArenaError, Unavailable
from gwhist_server.store.bots import Status
from gwhist_server.tournament.ladder import Ladder, Rung

_REFRESH_S = 1.0
_REST_FOR_EACH_SECOND_OF_WORK = 10


async def run_ladder(arena: Arena) -> None:
    """Until cancelled."""
    ladder = arena.scheduler.ladder = Ladder(arena.settings.format)
    while True:
        began = time.monotonic()
        if not arena.scheduler.tournaments:
            with suppress(Unavailable):  # The scheduler reports a database that is away.
                ladder.rungs = await asyncio.to_thread(_rungs, arena)
                arena.scheduler.wake()
        await asyncio.sleep(
            max(_REFRESH_S, _REST_FOR_EACH_SECOND_OF_WORK * (time.monotonic() - began))
        )


def _rungs(arena: Arena) -> list[Rung]:
    from gwhist_server.rating.model import Skill  # numpy is slow to import.

    rungs = []
    with arena.boards.of_rules(arena.settings.format.rules) as board:
        group_of = {member: n for n, group in enumerate(board.groups) for member in group}
        for version in board.versions.values():
            if version.is_current and version.status == Status.ENTRANT:
                with suppress(ArenaError):  # Without a sandbox, the others still play.
                    contestant = contestant_for(arena, version)
                    skill, meetings = board.skill(version.id), board.tally.matches[version.id]
                    rungs.append(
                        Rung(contestant, skill or Skill(), group_of.get(version.id), dict(meetings))
                    )
    return rungs
