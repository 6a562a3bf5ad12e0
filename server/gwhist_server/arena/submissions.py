"""A submission, from its first byte to its becoming a bot's current version.

Only receiving it can be late. Once it has arrived it waits its turn, and any outage, in the inbox.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from typing import IO

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import entrants, history, lookup, uploads
from gwhist_server.arena.access import Caller, log_refusal
from gwhist_server.arena.core import Arena
from gwhist_server.arena.deadlines import check_deadline
from gwhist_server.arena.field import require_sandbox
from gwhist_server.arena.inbox import Submission
from gwhist_server.arena.trial import play_trial
from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.execution.executor import MatchFailed
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import (
    ArenaError,
    BadInput,
    Forbidden,
    OverLimit,
    Unavailable,
    outage_in,
)
from gwhist_server.model.limits import MB
from gwhist_server.model.names import script_name, slug
from gwhist_server.model.version import LABEL_LENGTH, Source, Version
from gwhist_server.referee.clock import pace_warning
from gwhist_server.scheduling.outages import RETRY_S
from gwhist_server.store import bots, bundles, teams, tournaments
from gwhist_server.store.database import stored_time

GRACE_S = 120
"""How long after the deadline an upload that began in time may end."""

log = logging.getLogger(__name__)


async def submit_bot(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.SubmitBotRequest]
) -> pb.SubmitBotResponse:
    details = pb.SubmitBotRequest()
    try:
        caller.require_team()
        check_deadline(arena, caller)
        submission = arena.inbox.open(caller)
        try:
            details = await anext(requests, details)
            submission = await _receive(arena, submission, details, requests)
        except BaseException as error:
            arena.inbox.close(submission)
            if not isinstance(error, ArenaError):
                log_refusal(caller, "a submission", str(error) or "the upload was broken off")
            raise
    except ArenaError as error:
        named = Submission(caller, Path(), details.name, details.team, late=details.late)
        await _note_refused(arena, named, error)
        raise
    kept = "your submission has arrived, and will be tried when it starts again"
    return await arena.tasks.run("a submission", _decide(arena, submission), kept)


def resume_submissions(arena: Arena) -> None:
    for submission in arena.inbox.reopen():
        arena.tasks.start("a submission", _decide(arena, submission))


async def _receive(
    arena: Arena,
    submission: Submission,
    first: pb.SubmitBotRequest,
    requests: AsyncIterator[pb.SubmitBotRequest],
) -> Submission:
    caller = submission.caller
    script = script_name(first.script_name or first.file_name)
    submission = replace(
        submission, name=first.name, team=first.team, script_name=script, late=first.late
    )
    if first.file_name:
        saved = PureWindowsPath(first.file_name[-255:])
        if saved.suffix.lower() not in (".py", ".zip"):
            raise BadInput("choose a .py file, or a .zip of your bot's folder")
        submission = replace(submission, file_name=slug(saved.stem) + saved.suffix)

    def check() -> None:
        require_sandbox(arena)
        if submission.name or not submission.file_name:
            with arena.database.read() as db:
                _owner(arena, db, submission)

    async def chunks() -> AsyncIterator[bytes]:
        yield first.chunk
        async for request in requests:
            yield request.chunk

    await asyncio.to_thread(check)
    arena.quotas.uploads.spend(caller.team_id)
    with submission.file.open("wb") as file:
        await uploads.receive(chunks(), file, arena.settings.upload_mb)
    check_deadline(arena, replace(caller, called_at=time.time() - GRACE_S))
    arena.inbox.arrived(submission)
    return submission


async def _decide(arena: Arena, submission: Submission) -> pb.SubmitBotResponse:
    is_decided = False
    try:
        async with arena.quotas.submitting[submission.caller.team_id]:
            response = await _retry_during_outages(arena, submission)
        is_decided = True
        return response
    except MatchFailed as failure:
        log.error("The submission in %s is kept, untried: %s", submission.folder, failure)
        later = (
            "try again" if arena.is_private else "it will be tried again when the arena restarts"
        )
        raise Unavailable(f"the arena could not play the trial ({failure}): {later}") from None
    except ArenaError as error:
        is_decided = True
        await _note_refused(arena, submission, error)
        raise
    finally:
        arena.inbox.close(submission, keep=not is_decided)


async def _note_refused(
    arena: Arena, submission: Submission, error: ArenaError, log: str = ""
) -> None:
    caller = submission.caller
    log_refusal(caller, "a submission", error.in_full)
    details = "submission", str(error), submission.name, submission.team
    await asyncio.to_thread(
        history.note_refused, arena, caller, *details, late=submission.late, log=log
    )


async def _retry_during_outages(arena: Arena, submission: Submission) -> pb.SubmitBotResponse:
    waited = False
    while True:
        try:
            with ExitStack() as stack:
                return await _try_and_enter(arena, submission, stack)
        except Exception as error:
            if not (outage := outage_in(error)):
                raise
            if not waited:
                log.warning("A submission is waiting, because %s", outage.in_full)
        waited = True
        await asyncio.sleep(RETRY_S)


async def _try_and_enter(
    arena: Arena, submission: Submission, stack: ExitStack
) -> pb.SubmitBotResponse:
    archive, found = await finish_in_thread(_validate, arena, submission, stack)
    if not submission.name and submission.file_name:
        submission = replace(submission, name=found.manifest.name or submission.file.stem)
    name, digest = submission.name, found.digest

    def passed_before() -> bool:
        with arena.database.read() as db:
            _owner(arena, db, submission)
            is_taken_over = bots.is_abandoned(db, name)
            label = _label(db, submission, digest)
            same = None if is_taken_over else bots.labelled(db, name, label)
        return same is not None and (same.source, same.bundle) == (Source.SUBMITTED, digest)

    is_new = not await asyncio.to_thread(passed_before)
    try:
        bot = Version(name, Source.PATH, digest, file_name=submission.script_name, sandboxed=True)
        trial = await play_trial(arena, bot, archive) if is_new else None
        if trial and (faults := [fault for fault in trial.faults if fault.side == 0]):
            problem = f"{faults[0].kind}: {faults[0].detail}"
            await _note_refused(
                arena, submission, BadInput(f"{name} failed its trial ({problem})"), trial.logs[0]
            )
            return pb.SubmitBotResponse(problem=problem, log=trial.logs[0])
        version = await finish_in_thread(_enter, arena, submission, digest, archive)
    finally:
        await arena.cache.evict(await asyncio.to_thread(_unneeded, arena, name, digest))
    log.info("%s is now version %s", version.name, version.label)
    entrant, printed = entrants.pack_entrant(arena, version), trial.logs[0] if trial else ""
    warnings = filter(None, [pace_warning(trial.format, trial.timings[0]) if trial else ""])
    return pb.SubmitBotResponse(bot=entrant, is_new=is_new, log=printed, warnings=warnings)


def _validate(
    arena: Arena, submission: Submission, stack: ExitStack
) -> tuple[IO[bytes], bundle.Bundle]:
    if not submission.file_name:
        archive = stack.enter_context(submission.file.open("rb"))
        return archive, bundle.inspect(archive, arena.host.limits)
    packed = stack.enter_context((submission.folder / "packed").open("w+b"))
    return packed, bundle.pack(submission.file, packed, arena.host.limits, alone=True)


def _label(db: Connection, submission: Submission, digest: str) -> str:
    """A longer one keeps a team from taking over the results of files that the organiser ran."""
    usual, longer = digest[:LABEL_LENGTH], digest[: LABEL_LENGTH + 1]
    same = bots.labelled(db, submission.name, usual)
    is_the_organisers = same and same.source == Source.PATH and not submission.caller.is_organiser
    return longer if is_the_organisers or bots.labelled(db, submission.name, longer) else usual


def _enter(arena: Arena, submission: Submission, digest: str, archive: IO[bytes]) -> Version:
    caller, name = submission.caller, submission.name
    with arena.database.write() as db:
        owner = _owner(arena, db, submission)
        if caller.called_at < bots.last_changed(db, name) <= time.time():
            raise ArenaError(f"a later submission, rollback or withdrawal of {name} stands")
        bundles.save(db, digest, archive)
        bots.free_name(db, name)
        label = _label(db, submission, digest)
        version = bots.add_version(
            db, name, label, Source.SUBMITTED, digest, owner, submission.script_name
        )
        if version.bundle != digest:
            raise ArenaError(f"another version is labelled {label}: change any file, and retry")
        # As for the deadline, it dates from when its upload began.
        began = stored_time(datetime.fromtimestamp(caller.called_at, UTC))
        version = bots.enter(db, version, Source.SUBMITTED, owner, began)
        history.note_done(db, caller, "submission", version, late=submission.late)
        max_mb = arena.settings.storage_mb
        if caller.team_id is not None and bundles.bytes_of_team(db, caller.team_id) > max_mb * MB:
            raise OverLimit(
                f"a team's versions may take {max_mb:,} MB in all, and this one passes that: "
                "ask the organiser to raise storage_mb"
            )
        return version


def _unneeded(arena: Arena, name: str, digest: str) -> set[str]:
    """Of this upload and the bot's versions, the bundles that no entrant or tournament has."""
    with arena.database.read() as db:
        known = bots.versions_of(db, name)
        awaited = tournaments.awaited_versions(db, known[0].bot_id) if known else ()
        needed = [*bots.entrants(db), *(version for version in known if version.id in awaited)]
    return {digest, *(one.bundle for one in known)} - {"", *(one.bundle for one in needed)}


def _owner(arena: Arena, db: Connection, submission: Submission) -> int | None:
    caller, team = submission.caller, submission.team
    if caller.is_organiser:
        team_id = lookup.team(db, team).id if team else None
    elif team and team.casefold() != caller.team.casefold():
        raise Forbidden("only the organiser may submit for another team")
    elif teams.with_token(db, caller.token_hash) is None:
        raise Forbidden("your token has just been replaced or removed: ask the organiser")
    else:
        team_id = caller.team_id
    return entrants.claim_name(arena, db, caller, submission.name, team_id)
