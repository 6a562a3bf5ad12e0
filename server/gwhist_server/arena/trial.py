"""Builds a submitted bot, and plays it briefly against `random`."""

import logging
from dataclasses import replace
from typing import IO

from gwhist_server.arena.core import Arena
from gwhist_server.execution.executor import MatchFailed
from gwhist_server.model.match import Match
from gwhist_server.model.record import Fault, FaultKind, Record, unplayed
from gwhist_server.model.version import Source, Version
from gwhist_server.scheduling.attempts import MAX_FAILURES

TRIAL_HANDS = 4

log = logging.getLogger(__name__)


async def play_trial(arena: Arena, bot: Version, archive: IO[bytes]) -> Record:
    """The bot is side 0. Raises MatchFailed if the arena fails at it several times."""
    format = replace(arena.settings.format, hands=TRIAL_HANDS)
    match = Match((bot, Version("random", Source.BUILT_IN)), format)
    for _ in range(MAX_FAILURES - 1):
        try:
            return await _attempt(arena, match, archive)
        except MatchFailed as failure:
            log.warning("The trial of %s will be played again: %s", bot.name, failure)
    return await _attempt(arena, match, archive)


async def _attempt(arena: Arena, match: Match, archive: IO[bytes]) -> Record:
    async with (
        arena.quotas.trials,
        arena.cache.lend(match.versions[0], arena.host, archive) as loan,
    ):
        if loan.build.problem:
            record = unplayed(match.format, [Fault(0, FaultKind.NO_SHOW, loan.build.problem)])
            record.logs = f"{loan.build.log}[no_show] {loan.build.problem}\n", ""
            return record
        record = await arena.trials.play(match)
    if record.faults and all(fault.side == 1 for fault in record.faults):
        raise MatchFailed("its opponent failed")
    return record
