"""Builds a submitted bot, and plays it briefly against `random`."""

from contextlib import suppress
from dataclasses import replace
from typing import IO

from gwhist_server.arena.core import Arena
from gwhist_server.execution.executor import MatchFailed
from gwhist_server.model.format import Format
from gwhist_server.model.match import Match
from gwhist_server.model.record import Fault, FaultKind, Record, unplayed
from gwhist_server.model.version import Source, Version

TRIAL_HANDS = 4
_OPPONENT = Version("random", Source.BUILT_IN)


async def play_trial(arena: Arena, bot: Version, archive: IO[bytes]) -> Record:
    """The bot is side 0."""
    format = replace(arena.settings.format, hands=TRIAL_HANDS)
    async with arena.quotas.trials, arena.cache.acquire(bot, arena.host, archive) as lease:
        if lease.build.problem:
            record = unplayed(format, [Fault(0, FaultKind.NO_SHOW, lease.build.problem)])
            record.logs = f"{lease.build.log}[no_show] {lease.build.problem}\n", ""
            return record
        record = await arena.trials.play(Match((bot, _OPPONENT), format))
    if record.faults and all(fault.side == 1 for fault in record.faults):
        raise MatchFailed("its opponent failed")
    return record


async def can_play_trials(arena: Arena) -> bool:
    """Tells the arena's own trouble from an upload's, by a trial that has no upload in it."""
    match = Match((replace(_OPPONENT, sandboxed=True), _OPPONENT), Format(hands=1))
    async with arena.quotas.trials:
        with suppress(Exception):
            return not (await arena.trials.play(match)).faults
    return False
