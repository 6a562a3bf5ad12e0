"""Hosted bots: submitting, rolling back and downloading."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from itertools import count

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import entrants, lookup, uploads
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import require_sandbox
from gwhist_server.arena.teams import find_team
from gwhist_server.errors import ArenaError, BadInput, Forbidden, NotFound, OverLimit
from gwhist_server.hosting.launch import BACKGROUND
from gwhist_server.model.limits import MB
from gwhist_server.model.program import Program
from gwhist_server.model.record import Record
from gwhist_server.store import bots, bundles, teams
from gwhist_server.store.bots import Source, Version
from gwhist_server.text import quoted
from gwhist_server.tournament.job import Job
from gwhist_server.tournament.pool import MatchFailed, Worker

TRIAL_HANDS = 4
_LATE_UPLOAD_S = 120
"""How long after the deadline an upload that began in time may end."""

log = logging.getLogger(__name__)


async def submit_bot(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.SubmitBotRequest]
) -> pb.SubmitBotResponse:
    caller.require_team()
    entrants.check_deadline(arena, caller)
    first = await anext(requests, pb.SubmitBotRequest())

    async def chunks() -> AsyncIterator[bytes]:
        yield first.chunk
        async for request in requests:
            yield request.chunk

    def earlier_bundles() -> set[str]:
        require_sandbox(arena)
        with arena.database.read() as db:
            _owner(arena, db, caller, first)
            known = bots.versions_of(db, first.name)
        return {version.bundle for version in known if version.source == Source.SUBMITTED}

    def accept(digest: str) -> Version:
        with arena.database.write() as db:
            owner, label = _owner(arena, db, caller, first), digest[: uploads.LABEL_LENGTH]
            uploads.keep(arena, db, digest)
            version = bots.add_version(db, first.name, label, Source.SUBMITTED, digest, owner)
            if version.bundle != digest:
                raise ArenaError(f"another version is labelled {label}: change any file, and retry")
            version = bots.enter(db, version, Source.SUBMITTED, owner)
            max_mb = arena.settings.storage_mb
            if (
                caller.team_id is not None
                and bundles.bytes_of_team(db, caller.team_id) > max_mb * MB
            ):
                raise OverLimit(
                    f"a team's versions may take {max_mb:,} MB in all, and this one passes that: "
                    "ask the organiser to raise storage_mb"
                )
            return version

    passed_before = await asyncio.to_thread(earlier_bundles)
    arena.quotas.uploads.spend(caller.team_id)
    async with arena.quotas.submitting[caller.team_id]:
        digest = (await uploads.receive(arena, chunks())).digest
        program = Program(first.name, bundle=digest, sandboxed=True)
        try:
            entrants.check_deadline(arena, caller, _LATE_UPLOAD_S)
            trial = None if digest in passed_before else await _trial(arena, program)
            if trial and (faults := [fault for fault in trial.faults if fault.side == 0]):
                problem = f"{faults[0].kind}: {faults[0].detail}"
                log.info("%s failed its trial (%s)", first.name, problem)
                return pb.SubmitBotResponse(problem=problem, log=trial.logs[0])
            version = await asyncio.to_thread(accept, digest)
        finally:
            await asyncio.to_thread(uploads.discard, arena, program)
        await uploads.evict_old_versions(arena, version)
    log.info("%s is now version %s", version.name, version.label)
    return pb.SubmitBotResponse(
        bot=entrants.pack_entrant(arena, version),
        is_new=trial is not None,
        log=trial.logs[0] if trial else "",
    )


def _owner(
    arena: Arena, db: Connection, caller: Caller, request: pb.SubmitBotRequest
) -> int | None:
    if caller.is_organiser:
        team_id = find_team(db, request.team).id if request.team else None
    elif request.team and request.team.casefold() != caller.team.casefold():
        raise Forbidden("only the organiser may submit for another team")
    elif teams.with_token(db, caller.token_hash) is None:
        raise Forbidden("your token has just been replaced or removed: ask the organiser")
    else:
        team_id = caller.team_id
    return entrants.claim_name(arena, db, caller, request.name, team_id)


async def _trial(arena: Arena, program: Program) -> Record:
    """On a worker of its own, so that it need not wait for a tournament's match to end."""
    format = replace(arena.settings.format, hands=TRIAL_HANDS)
    job = Job((program, Program("random", built_in="random")), format, arena.host)
    async with arena.quotas.trials:
        worker = Worker(priority=BACKGROUND)
        try:
            record = await worker.play(job)
        except MatchFailed as failure:
            raise ArenaError(f"the arena could not play the trial ({failure}): try again") from None
        finally:
            await worker.stop()
    if record.faults and all(fault.side == 1 for fault in record.faults):
        raise ArenaError("the trial's opponent failed, through no fault of your bot: try again")
    return record


def roll_back_bot(
    arena: Arena, caller: Caller, request: pb.RollBackBotRequest
) -> pb.RollBackBotResponse:
    caller.require_team()
    entrants.check_deadline(arena, caller)
    with arena.database.write() as db:
        versions = entrants.owned_versions(db, caller, request.name)
        current = lookup.current_version(versions)
        earlier = [
            one for one in versions if one.source == Source.SUBMITTED and one.id < current.id
        ]
        if not request.version and not earlier:
            raise BadInput(f"{current.name} has no submitted version before its current one")
        version = _submitted(versions, request.version or earlier[-1].label)
        owner = entrants.claim_name(arena, db, caller, version.name, version.team_id)
        version = bots.enter(db, version, Source.SUBMITTED, owner)
    log.info("%s is back at version %s", version.name, version.label)
    return pb.RollBackBotResponse(bot=entrants.pack_entrant(arena, version))


def download_bot(
    arena: Arena, caller: Caller, request: pb.DownloadBotRequest
) -> Iterator[pb.DownloadBotResponse]:
    caller.require_team()
    with arena.database.read() as db:
        versions = entrants.owned_versions(db, caller, request.name)
    version = _submitted(versions, request.version or lookup.current_version(versions).label)
    for position in count():
        # A transaction for each piece: a slow reader must not hold one open.
        with arena.database.read() as db:
            chunk = bundles.chunk(db, version.bundle, position)
        if chunk is None:
            return
        yield pb.DownloadBotResponse(chunk=chunk)


def _submitted(versions: list[Version], label: str) -> Version:
    submitted = {one.label: one for one in versions if one.source == Source.SUBMITTED}
    if version := submitted.get(label.strip().lower()):
        return version
    raise NotFound(
        f"{versions[0].name} has no submitted version {quoted(label)}: "
        f"it has {', '.join(list(submitted)[-10:]) or 'none'}"
    )
