"""Keeps the scheduler supplied: with stored tournaments, and with entrants for the ladder."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from functools import partial

from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import check_can_run, runnable
from gwhist_server.model.errors import ArenaError, Outage, Unavailable
from gwhist_server.model.text import counted
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Version
from gwhist_server.pairing import pairing_of
from gwhist_server.rating.model import Groups
from gwhist_server.store import tournaments

_REFRESH_S = 1.0
_SLEEP_FOR_EACH_SECOND_OF_WORK = 10

log = logging.getLogger(__name__)


async def schedule(arena: Arena, tournament: Tournament) -> None:
    """Does nothing to one that is being played."""
    field = await arena.database.run(tournaments.field_of, tournament.id)
    await asyncio.to_thread(check_can_run, arena, field)
    if not arena.scheduler.playing(tournament.id):
        arena.scheduler.add(tournament, field, pairing_of(tournament))
        left = counted(tournament.matches_total - tournament.matches_done, "match", "matches")
        if not tournament.hidden:
            log.info("Tournament %s: %s bots, %s to play", tournament.id, tournament.bots, left)


async def schedule_each(arena: Arena, stopped: Iterable[Tournament]) -> None:
    """Waits out an outage. One that cannot be played keeps no other stopped."""
    async with AsyncExitStack() as stack:
        for tournament in stopped:
            retry = arena.scheduler.outages.retry
            stack.push_async_callback(retry, partial(schedule, arena, tournament))


async def resume_all(arena: Arena) -> None:
    for tournament in reversed(await arena.database.run(tournaments.newest, State.UNFINISHED)):
        try:
            await schedule(arena, tournament)
        except Outage:
            raise  # Better not to start than to leave it unplayed.
        except ArenaError as error:
            log.warning("Tournament %s cannot be resumed: %s", tournament.id, error)


async def run_ladder(arena: Arena) -> None:
    """Until cancelled."""
    ladder, format = arena.scheduler.ladder, arena.settings.format
    ladder.measures_luck = arena.settings.luck
    while True:
        began = time.monotonic()
        if not (await asyncio.to_thread(arena.live_settings.refresh)).ladder:
            ladder.update(format, [], [], {})
        elif not arena.scheduler.has_tournaments:
            with suppress(Unavailable):  # The scheduler reports a database that is away.
                ladder.update(format, *await asyncio.to_thread(_read_board, arena))
        worked_s = time.monotonic() - began
        await asyncio.sleep(max(_REFRESH_S, _SLEEP_FOR_EACH_SECOND_OF_WORK * worked_s))


def _read_board(
    arena: Arena,
) -> tuple[list[Version], Groups, dict[int, Counter[int]], list[Version]]:
    field = []
    with arena.boards.of_rules(arena.settings.format.rules) as board:
        for version in board.versions.values():
            if version.is_entered:
                with suppress(ArenaError):  # Without a sandbox, the others still play.
                    field.append(runnable(arena, version))
        meetings = {bot.id: board.tally.matches[bot.id].copy() for bot in field}
        return field, board.groups, meetings, [board.versions[n] for g in board.groups for n in g]
