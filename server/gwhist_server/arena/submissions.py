"""A submission, from its arrival in the inbox to its becoming a bot's current version.

It waits there for its turn, and through any outage or restart, and nothing then makes it late.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import IO, NamedTuple

from sqlalchemy import Connection

from gwhist_server.arena import entrants, lookup
from gwhist_server.arena.core import Arena
from gwhist_server.arena.inbox import Submission
from gwhist_server.arena.trial import can_play_trials, play_trial
from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.grading.hand_ins import days_late, with_assignment
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, OverLimit, outage_in
from gwhist_server.model.limits import MB
from gwhist_server.model.record import FAULT_WORDS, Record
from gwhist_server.model.text import one_line
from gwhist_server.model.version import LABEL_LENGTH, Kind, Source, Version
from gwhist_server.referee.clock import pace_warning
from gwhist_server.scheduling.attempts import MAX_FAILURES
from gwhist_server.scheduling.outages import RETRY_S
from gwhist_server.store import assignments, bots, bundles, corrections, history, teams, tournaments
from gwhist_server.store.corrections import Correction
from gwhist_server.store.history import Entry

log = logging.getLogger(__name__)


class Decision(NamedTuple):
    version: Version | None
    """None if it failed its trial."""
    trial: Record | None
    """None if the same files have passed before."""
    assignment: str = ""
    days_late: int = 0
    warnings: Sequence[str] = ()


async def resume_submissions(arena: Arena) -> None:
    for submission in await asyncio.to_thread(arena.inbox.reopen):
        # The arena may have died between deciding it and removing it.
        if await arena.database.run(history.has_upload, submission.folder.name):
            await discard(arena, submission)
        else:
            arena.tasks.start("a submission", decide(arena, submission))


async def discard(arena: Arena, submission: Submission) -> None:
    try:
        await finish_in_thread(submission.delete)
    finally:
        arena.inbox.close(submission)


async def decide(arena: Arena, submission: Submission) -> Decision:
    """If it is cancelled, the submission waits for the next start."""
    is_decided = not arena.inbox.is_durable
    try:
        async with arena.quotas.submitting[submission.caller.team_id]:
            decision = await _keep_trying(arena, submission)
        is_decided = True
        return decision
    except ArenaError as error:
        is_decided = True
        await note_refused(arena, submission, error)
        raise
    finally:
        if is_decided:
            await discard(arena, submission)


async def note_refused(
    arena: Arena, submission: Submission, error: ArenaError, log: str = ""
) -> None:
    def entry(db: Connection) -> Entry:
        team = submission.caller.acts_for_teams and teams.named(db, one_line(submission.team))
        return entry_for(
            db, submission, team.id if team else submission.caller.team_id, error.plain
        )

    refused = _entry(submission)
    with suppress(ArenaError):
        refused = await arena.database.run(entry)
    details = submission.caller, refused, error, submission.team, log
    await finish_in_thread(entrants.note_refused, arena, *details)


def entry_for(
    db: Connection, submission: Submission, owner: int | None, problem: str = ""
) -> Entry:
    """For the history, with its assignment. Raises if that is closed and it has no problem yet."""
    entry = _entry(submission)._replace(team_id=owner, sent_at=submission.sent_at, problem=problem)
    return with_assignment(db, entry, submission.assignment, is_stamped=submission.is_stamped)


def _entry(submission: Submission) -> Entry:
    caller, name = submission.caller, submission.name or submission.file_name.partition(".")[0]
    late = submission.late or caller.is_late
    return entrants.new_entry(caller, "submission", name, late=late, upload=submission.folder.name)


async def _keep_trying(arena: Arena, submission: Submission) -> Decision:
    """The arena's own trouble is waited out. What fails while other trials work is refused."""
    failures, has_waited = 0, False
    while True:
        try:
            with ExitStack() as stack:
                return await _try_and_enter(arena, submission, stack)
        except Exception as error:
            if isinstance(error, ArenaError) and not outage_in(error):
                raise
            if not outage_in(error) and await can_play_trials(arena):
                log.warning("A trial failed: %r", error)
                if (failures := failures + 1) == MAX_FAILURES:
                    raise BadInput(f"it could not be tried ({type(error).__name__})") from None
                continue
            if not has_waited:
                log.warning("A submission is waiting, because %s", getattr(error, "in_full", error))
        has_waited = True
        await asyncio.sleep(RETRY_S)


async def _try_and_enter(arena: Arena, submission: Submission, stack: ExitStack) -> Decision:
    archive, found = await finish_in_thread(_validate, arena, submission, stack)
    if not submission.name and submission.file_name:
        submission = replace(submission, name=found.manifest.name or submission.file.stem)
    submission = await arena.database.run(_with_free_name, submission)
    name, digest, trial = submission.name, found.digest, None
    owner = await arena.database.run(owner_of, arena, submission)
    known = await arena.database.run(bots.entrant_named, owner, name)
    try:
        if all(version.bundle != digest for version in known):
            sees = sees_built_ins(arena, owner)
            bot = Version(name, Source.PATH, digest, submission.script_name, sees, sandboxed=True)
            trial = await play_trial(arena, bot, archive)
            for fault in (fault for fault in trial.faults if fault.side == 0):
                problem = f"{name} {FAULT_WORDS[fault.kind]} in its trial ({fault.detail})"
                await note_refused(arena, submission, BadInput(problem), trial.logs[0])
                return Decision(None, trial)
        pace = trial and pace_warning(trial.format, trial.timings[0])
        details = submission, digest, archive, [pace] if pace else []
        decision = await arena.database.run(_enter, arena, *details, write=True)
    finally:
        with suppress(ArenaError):
            digests = {digest, *(version.bundle for version in known)}
            await arena.cache.evict(digests - await arena.database.run(_bundles_in_use))
    log.info("%s is now version %s", name, digest[:LABEL_LENGTH])
    return decision._replace(trial=trial)


def _with_free_name(db: Connection, submission: Submission) -> Submission:
    """A whole class may call its file `mybot`, and none of them should be refused for that."""
    caller, name = submission.caller, submission.name
    held = {
        bot.team_id
        for bot in bots.named(db, name)
        if bot.team_id and not bot.team_removed and bot.kind == Kind.ENTRANT
    }
    if not (submission.may_rename and caller.team_id) or held <= {caller.team_id}:
        return submission
    return replace(submission, name=f"{name[:24]}-{caller.team_id}")


def _validate(
    arena: Arena, submission: Submission, stack: ExitStack
) -> tuple[IO[bytes], bundle.Bundle]:
    with submission.opening():
        if not submission.file_name:
            archive = stack.enter_context(submission.file.open("rb"))
            return archive, bundle.inspect(archive, arena.host.limits)
        packed = stack.enter_context((submission.folder / "packed").open("w+b"))
        return packed, bundle.pack(submission.file, packed, arena.host.limits, alone=True)


def _enter(
    db: Connection,
    arena: Arena,
    submission: Submission,
    digest: str,
    archive: IO[bytes],
    warnings: list[str],
) -> Decision:
    submission = _with_free_name(db, submission)  # Another team may have taken it meanwhile.
    caller, name, label = submission.caller, submission.name, digest[:LABEL_LENGTH]
    owner = owner_of(db, arena, submission)
    bundles.save(db, digest, archive)
    same = (known for known in bots.entrant_named(db, owner, name) if known.bundle == digest)
    more = {"file_name": submission.script_name, "sees_built_ins": sees_built_ins(arena, owner)}
    version = next(same, None) or bots.add_version(
        db, name, label, Source.SUBMITTED, owner, digest, **more
    )
    entry = entry_for(db, submission, owner)
    if is_overtaken := caller.called_at < bots.get(db, version.bot_id).changed_at <= time.time():
        warnings.append(f"a later submission, rollback or withdrawal of {name} stands")
        if not entry.assignment_id:  # A hand-in is kept, though it is not the current version.
            raise ArenaError(warnings[-1])
    if version.bundle != digest:
        raise ArenaError(f"another version is labelled {label}", "change any file, and retry")
    check_storage(db, arena, caller.team_id)
    if entry.assignment_id and assignments.get(db, entry.assignment_id).is_released:
        warnings.append(f"{entry.assignment} is released, so its grade stays until a regrade")
    entrants.note_done(db, caller, entry, version, "\n".join(warnings))
    if caller.acts_for_teams and owner:
        act = Correction(entry.at, submission.by or "organiser", "hand_in", submission.reason)
        corrections.add(db, act._replace(team_id=owner, subject=f"version {version.label}"))
    if not is_overtaken:  # As for the deadline, it dates from when its upload began.
        version = entrants.enter(db, version, entry.at)
    return Decision(version, None, entry.assignment, days_late(db, entry, version), warnings)


def check_storage(db: Connection, arena: Arena, team_id: int | None) -> None:
    max_mb = arena.settings.storage_mb
    if team_id and bundles.bytes_of_team(db, team_id) > max_mb * MB:
        problem = f"a team's versions may take {max_mb:,} MB in all, and this one passes that"
        raise OverLimit(problem, "ask the organiser to raise storage_mb")


def sees_built_ins(arena: Arena, owner: int | None) -> bool:
    return owner is None or arena.settings.hide_built_ins is False


def _bundles_in_use(db: Connection) -> set[str]:
    in_use = *bots.entrants(db), *tournaments.awaited_versions(db)
    return {"", *(version.bundle for version in in_use)}


def owner_of(db: Connection, arena: Arena, submission: Submission) -> int | None:
    """Raises unless the caller may enter this bot for that team."""
    caller, team, owner = submission.caller, submission.team, submission.caller.team_id
    if caller.acts_for_teams and team:
        owner = lookup.team(db, team).id
    elif caller.is_tutor:
        raise BadInput("a tutor hands in for a team", "name it with {team}")
    elif team and team.casefold() != caller.team.casefold():
        raise Forbidden("only the organiser or a tutor may submit for another team")
    entrants.check_name(arena, db, caller, submission.name, owner)
    return owner
