"""Voiding, replaying and disqualifying. Each is logged, and no record is deleted."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Set
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import check_can_run
from gwhist_server.arena.tournaments import pack_tournament, resume, tally_of
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.names import names_of
from gwhist_server.model.text import check_line, quoted
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Source, Version
from gwhist_server.pairing import pairing_of
from gwhist_server.pairing.tally import Fixture
from gwhist_server.store import bots, corrections, counting, teams, tournaments
from gwhist_server.store.corrections import Correction
from gwhist_server.store.database import now

_MAX_REASON_CHARACTERS = 1_000
_MAX_BY_CHARACTERS = 80
_STOPPED = State.CANCELLED, State.VOIDED

log = logging.getLogger(__name__)


class _Change(NamedTuple):
    """A correction that has been checked."""

    subject: str
    affected: list[Tournament]
    """Those whose fixtures it may change."""
    apply: Callable[[Connection], list[int]]
    """Returns the matches that it voided one by one."""
    is_hidden: bool = False
    reopens: bool = True
    """The affected tournaments go on with whatever they then have to play."""


async def void_tournament(
    arena: Arena, caller: Caller, request: pb.VoidTournamentRequest
) -> pb.VoidTournamentResponse:
    caller.require_organiser()
    reason = _checked(request.reason, "void")

    def mark() -> Tournament:
        with arena.database.write() as db:
            tournament = lookup.given_tournament(db, caller, request.id)
            if tournament.state != State.VOIDED:
                tournaments.set_state(db, tournament.id, State.VOIDED)
                counting.recount_tournament(db, tournament.id)
                corrections.add(db, reason._replace(subject=f"tournament {tournament.id}"))
            return replace(tournament, state=State.VOIDED)

    async with arena.rescheduling:
        tournament = await asyncio.to_thread(mark)
        await arena.scheduler.drop(tournament.id)
    if not tournament.hidden:
        log.info("Tournament %s is voided", tournament.id)
    return pb.VoidTournamentResponse(tournament=pack_tournament(arena, tournament))


async def void_match(
    arena: Arena, caller: Caller, request: pb.VoidMatchRequest
) -> pb.VoidMatchResponse:
    caller.require_organiser()

    def check(db: Connection) -> _Change:
        match = lookup.match(db, caller, request.match)
        if match.voided or match.tournament_voided:
            raise ArenaError(f"match {match.id} is voided already")
        pair = bots.by_id(db, set(match.version_ids))
        subject = f"match {match.id}, {' v '.join(pair[n].name for n in match.version_ids)}"
        tournament = tournaments.get(db, match.tournament_id or 0)
        if tournament and pairing_of(tournament).needs_every_result:
            fixtures = {Fixture(match.round or 0, *match.version_ids)}
            return _replay(arena, db, subject, tournament, lambda played: fixtures)

        def apply(db: Connection) -> list[int]:
            counting.void(db, [match.id], replay=False)
            return [match.id]

        return _Change(subject, [], apply, match.is_hidden)

    correction, reopened = await _correct(arena, _checked(request.reason, "void_match"), check)
    return pb.VoidMatchResponse(correction=correction, tournament=next(iter(reopened), None))


async def rematch(arena: Arena, caller: Caller, request: pb.RematchRequest) -> pb.RematchResponse:
    caller.require_organiser()

    def check(db: Connection) -> _Change:
        tournament = lookup.given_tournament(db, caller, request.tournament)
        field = tournaments.field_of(db, tournament.id)
        bot = _in_field(field, request.bot, tournament)
        erased = {one.id for one in field if one.source == Source.ERASED}

        def its_own(played: Set[Fixture]) -> set[Fixture]:
            return {one for one in played if bot.id in one[1:] and erased.isdisjoint(one[1:])}

        if not its_own(tally_of(db, tournament.id).results.keys()):
            raise ArenaError(f"{bot.name} has no result in tournament {tournament.id} yet")
        return _replay(arena, db, f"{bot.name} in tournament {tournament.id}", tournament, its_own)

    correction, reopened = await _correct(arena, _checked(request.reason, "rematch"), check)
    return pb.RematchResponse(correction=correction, tournament=next(iter(reopened), None))


def _in_field(field: list[Version], name: str, tournament: Tournament) -> Version:
    found = [one for one in field if name.lower() == one.name.lower()] or [
        one for one in field if name.lower() in names_of(one.name, one.label)
    ]
    if not found:
        hint = lookup.suggestion(name, (one.name for one in field))
        raise NotFound(f"{quoted(name)} is not in tournament {tournament.id}{hint}")
    if len(found) > 1:
        raise BadInput(f"{name} played more than once: name {' or '.join(v.name for v in found)}")
    if found[0].disqualified:
        raise ArenaError(f"{found[0].name} cannot play: team {found[0].team} is disqualified")
    return found[0]


def _replay(
    arena: Arena,
    db: Connection,
    subject: str,
    tournament: Tournament,
    choose: Callable[[Set[Fixture]], Set[Fixture]],
) -> _Change:
    if tournament.state in _STOPPED:
        raise ArenaError(
            f"tournament {tournament.id} is {tournament.state}, so none of it can be replayed"
        )
    field = tournaments.field_of(db, tournament.id)
    for version in field:
        check_can_run(arena, version)
        if version.source == Source.ERASED and pairing_of(tournament).needs_every_result:
            raise ArenaError(
                f"a team of tournament {tournament.id} is purged, so its bracket stands"
            )

    def apply(db: Connection) -> list[int]:
        tally = tally_of(db, tournament.id)  # More may have been played since the check.
        fixtures = pairing_of(tournament).depending_on(choose(tally.results.keys()), field, tally)
        match_ids = sorted(tally.results[one].id for one in fixtures)
        counting.void(db, match_ids, replay=True)
        tournaments.uncount_matches(db, tournament.id, len(match_ids))
        return match_ids

    return _Change(subject, [tournament], apply, tournament.hidden)


async def disqualify_team(
    arena: Arena, caller: Caller, request: pb.DisqualifyTeamRequest
) -> pb.DisqualifyTeamResponse:
    caller.require_organiser()
    reason = _checked(request.reason, "disqualify")
    if not reason.reason:
        raise BadInput("say why, with --reason")
    await _correct(arena, reason, lambda db: _set_disqualified(db, request.name, True))
    await _tell_its_bots(
        arena, request.name, "Your team is disqualified, so this bot will not play."
    )
    return pb.DisqualifyTeamResponse()


async def reinstate_team(
    arena: Arena, caller: Caller, request: pb.ReinstateTeamRequest
) -> pb.ReinstateTeamResponse:
    caller.require_organiser()
    reason = _checked(request.reason, "reinstate")
    _, reopened = await _correct(
        arena, reason, lambda db: _set_disqualified(db, request.name, False)
    )
    await _tell_its_bots(arena, request.name, "Your team is reinstated.")
    return pb.ReinstateTeamResponse(tournaments=reopened)


async def _tell_its_bots(arena: Arena, name: str, notice: str) -> None:
    def find() -> int:
        with arena.database.read() as db:
            return lookup.team(db, name).id

    arena.scheduler.lobby.notify_team(await asyncio.to_thread(find), notice)


def _set_disqualified(db: Connection, name: str, disqualified: bool) -> _Change:
    team = lookup.team(db, name)
    if team.disqualified == disqualified:
        raise ArenaError(f"team {team.name} is {'already' if disqualified else 'not'} disqualified")

    def apply(db: Connection) -> list[int]:
        teams.set_disqualified(db, team, disqualified)
        counting.recount_team(db, team.id)
        return []

    affected = tournaments.with_team(db, team.id)
    return _Change(f"team {team.name}", affected, apply, reopens=not disqualified)


def list_corrections(
    arena: Arena, caller: Caller, request: pb.ListCorrectionsRequest
) -> pb.ListCorrectionsResponse:
    caller.require_staff()
    with arena.database.read() as db:
        found = corrections.every(db)
    return pb.ListCorrectionsResponse(corrections=[pb.Correction(**c._asdict()) for c in found])


def _checked(reason: pb.Reason, action: str) -> Correction:
    by = check_line(reason.by, "--by", _MAX_BY_CHARACTERS) or "organiser"
    text = check_line(reason.text, "--reason", _MAX_REASON_CHARACTERS)
    return Correction(now(), by, action, "", text, [])


async def _correct(
    arena: Arena, entry: Correction, check: Callable[[Connection], _Change]
) -> tuple[pb.Correction, list[pb.Tournament]]:
    """Also returns the tournaments that have matches to play because of it.

    Those in play are stopped meanwhile, so that no match follows from a result that has gone.
    """

    def read() -> _Change:
        with arena.database.read() as db:
            return check(db)

    def write(change: _Change) -> tuple[Correction, list[Tournament]]:
        with arena.database.write() as db:
            done = entry._replace(subject=change.subject, matches=[*map(str, change.apply(db))])
            corrections.add(db, done)
            reopened = [_reopen(db, one.id) for one in change.affected if change.reopens]
            return done, list(filter(None, reopened))

    async def correct() -> tuple[pb.Correction, list[pb.Tournament]]:
        async with arena.rescheduling:
            change = await asyncio.to_thread(read)
            if any(change.reopens or one.state == State.UNFINISHED for one in change.affected):
                arena.play_lock.claim()
            to_play = {one.id: one for one in change.affected if arena.scheduler.playing(one.id)}
            for tournament_id in to_play:
                await arena.scheduler.drop(tournament_id)
            try:
                done, reopened = await asyncio.to_thread(write, change)
                to_play |= {one.id: one for one in reopened}
            finally:
                await _resume_each(arena, to_play.values())
        if not change.is_hidden:
            log.info("Correction by %s: %s, %s", done.by, done.action, done.subject)
        return pb.Correction(**done._asdict()), [pack_tournament(arena, t) for t in reopened]

    return await arena.tasks.run("a correction", correct())


async def _resume_each(arena: Arena, stopped: Iterable[Tournament]) -> None:
    """Waits out an outage. One that cannot be resumed keeps no other stopped."""
    async with AsyncExitStack() as stack:
        for tournament in stopped:
            stack.push_async_callback(
                arena.scheduler.outages.retry, partial(resume, arena, tournament)
            )


def _reopen(db: Connection, tournament_id: int) -> Tournament | None:
    """None if it has nothing to play."""
    tournament = tournaments.get(db, tournament_id)
    if not tournament or tournament.state in _STOPPED:
        return None
    field, tally = tournaments.field_of(db, tournament_id), tally_of(db, tournament_id)
    if not (due := pairing_of(tournament).owed(field, tally)):
        return None
    total = max(tournament.matches_total, tournament.matches_done + len(due))
    tournaments.reopen(db, tournament_id, total)
    return replace(tournament, state=State.UNFINISHED, matches_total=total)
