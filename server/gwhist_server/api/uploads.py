"""Receiving bots' files: a team's submissions, and the bundles that the organiser names by path."""

import asyncio
import secrets
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import IO

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.entrants import pack_entrant
from gwhist_server.api.use_case import log_entry, message_from, rpc
from gwhist_server.arena import submissions
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import require_sandbox
from gwhist_server.arena.inbox import Submission
from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, Outage, OverLimit
from gwhist_server.model.limits import MAX_UPLOAD_S, MB, UPLOAD_IS_KEPT
from gwhist_server.model.names import script_name, slug
from gwhist_server.model.text import one_line
from gwhist_server.model.times import now, parse_time, stored_time
from gwhist_server.store import bundles
from gwhist_server.store.students import team_acted_for

GRACE_S = 120
"""How long after a deadline or a due time an upload that began in time may end."""


@rpc(Role.TEAM | Role.TUTOR)
async def submit_bot(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.SubmitBotRequest]
) -> pb.SubmitBotResponse:
    first = await anext(requests, pb.SubmitBotRequest())
    saved = PureWindowsPath(first.file_name[-255:])
    if (first.sent_at or first.is_stamped) and not caller.acts_for_teams:
        raise Forbidden("only the organiser or a tutor may say when it was sent")
    act = log_entry(caller, first.reason, "hand_in")
    submission = Submission(
        caller,
        arena.folder.inbox / secrets.token_hex(8),
        first.name,
        first.team,
        first.file_name and slug(saved.stem) + saved.suffix,
        script_name(first.script_name or first.file_name),
        first.late,
        first.assignment[:200],
        first.sent_at and min(stored_time(parse_time(first.sent_at, "sent_at")), now()),
        first.is_stamped,
        first.may_rename or not first.name,
        act.reason,
        act.by,
    )
    try:
        if first.problem:
            raise BadInput(one_line(first.problem, 1_000))
        submission = await _receive_submission(arena, submission, first.chunk, requests)
    except ArenaError as error:
        await submissions.note_refused(arena, submission, error)
        raise
    except BaseException as error:
        caller.log_refusal("a submission", str(error) or "the upload was broken off")
        raise
    decision = await arena.tasks.run(submissions.decide(arena, submission), UPLOAD_IS_KEPT)
    version, trial = decision.version, decision.trial
    response = message_from(pb.SubmitBotResponse, decision, log=trial.logs[0] if trial else "")
    if version:
        response.bot.CopyFrom(pack_entrant(arena, version))
        response.is_new = trial is not None
    elif trial:
        fault = next(fault for fault in trial.faults if fault.side == 0)
        response.problem = f"{fault.kind}: {fault.detail}"
        response.fault.CopyFrom(message_from(pb.Fault, fault))
    return response


async def _receive_submission(
    arena: Arena, submission: Submission, first: bytes, requests: AsyncIterator[pb.SubmitBotRequest]
) -> Submission:
    caller = submission.caller

    def prepare(db: Connection) -> None:
        require_sandbox(arena)
        if submission.file.suffix.lower() not in (".py", ".zip"):
            raise BadInput("choose a .py file, or a .zip of your bot's folder")
        if caller.team_id and submission.may_rename:
            submissions.entry_for(db, submission, caller.team_id)
        elif submission.name or not submission.file_name:
            submissions.entry_for(db, submission, submissions.owner_of(db, arena, submission))
        arena.quotas.uploads.spend(caller.team_id)
        submission.folder.mkdir(mode=0o700, parents=True)

    caller.check_deadline()
    arena.inbox.open(submission)
    try:
        await arena.database.run(prepare)
        with await finish_in_thread(lambda: submission.file.open("wb")) as file:
            await _receive(arena, file, requests, first)
        replace(caller, called_at=time.time() - GRACE_S).check_deadline()
        if time.time() - GRACE_S > caller.called_at and not caller.acts_for_teams:
            submission = replace(submission, sent_at=stored_time(time.time() - GRACE_S))
        with suppress(Outage):
            team = await arena.database.run(team_acted_for, caller.token_hash)
            if caller.team_id not in (None, team.id if team else None):
                raise Forbidden("your token has just been replaced or removed", "ask the organiser")
        await finish_in_thread(arena.inbox.keep, submission)
    except BaseException:
        await submissions.discard(arena, submission)
        raise
    return submission


@rpc(Role.ORGANISER)
async def upload_bundle(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.UploadBundleRequest]
) -> pb.UploadBundleResponse:
    with tempfile.TemporaryFile(dir=arena.folder.path) as file:
        await _receive(arena, file, requests)
        received = await finish_in_thread(bundle.inspect, file, arena.host.limits)
        await arena.database.run(bundles.save, received.digest, file, write=True)
    return pb.UploadBundleResponse(bundle=received.digest, name=received.manifest.name)


async def _receive(
    arena: Arena,
    file: IO[bytes],
    requests: AsyncIterator[pb.SubmitBotRequest | pb.UploadBundleRequest],
    first: bytes = b"",
) -> None:
    def write(chunk: bytes) -> None:
        if file.tell() + len(chunk) > (max_mb := arena.settings.upload_mb) * MB:
            raise BadInput(f"the upload is over {max_mb} MB, which is the limit")
        file.write(chunk)

    try:
        async with asyncio.timeout(MAX_UPLOAD_S):
            await finish_in_thread(write, first)
            async for request in requests:
                await finish_in_thread(write, request.chunk)
    except TimeoutError:
        raise OverLimit("the upload took over an hour, which is the limit") from None
