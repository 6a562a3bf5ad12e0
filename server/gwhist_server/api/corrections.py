"""Voiding, replaying and disqualifying. Each is logged, and no record is deleted."""

import logging
from collections.abc import Callable

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.tournaments import pack_tournament
from gwhist_server.api.use_case import log_entry, message_from, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.boards import tally_of
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import check_can_run
from gwhist_server.arena.schedule import schedule_each
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.names import positions_named
from gwhist_server.model.text import quoted
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Source, Version
from gwhist_server.pairing import pairing_of
from gwhist_server.pairing.tally import Fixture
from gwhist_server.store import bots, corrections, counting, matches, students, teams, tournaments
from gwhist_server.store.corrections import Correction

_STOPPED = State.CANCELLED, State.VOIDED

_Done = tuple[pb.Correction, list[pb.Tournament]]
"""With the tournaments that have matches to play because of it."""

log = logging.getLogger(__name__)


@rpc(Role.ORGANISER)
def void_tournament(
    arena: Arena, caller: Caller, request: pb.VoidTournamentRequest
) -> pb.VoidTournamentResponse:
    with arena.rescheduling:
        with arena.database.write() as db:
            tournament = lookup.tournament(db, caller, request.id)
            if tournament.state != State.VOIDED:
                tournament = tournaments.change(db, tournament, state=State.VOIDED)
                counting.recount_tournament(db, tournament.id)
                corrections.add(
                    db, log_entry(caller, request.reason, "void", tournament_id=tournament.id)
                )
        arena.tasks.run_from_thread(arena.scheduler.drop(tournament.id))
    if not tournament.hidden:
        log.info("Tournament %s is voided", tournament.id)
    return pb.VoidTournamentResponse(tournament=pack_tournament(arena, tournament))


@rpc(Role.ORGANISER)
def void_match(arena: Arena, caller: Caller, request: pb.VoidMatchRequest) -> pb.VoidMatchResponse:
    with arena.rescheduling:
        with arena.database.read() as db:
            match = lookup.match(db, caller, request.match)
            tournament = tournaments.get(db, match.tournament_id or 0)
        if match.voided or match.tournament_voided:
            raise ArenaError(f"match {match.id} is voided already")
        entry = log_entry(caller, request.reason, "void_match", match_id=match.id)
        if tournament and (tournament.assignment_id or pairing_of(tournament).needs_every_result):
            fixture = Fixture(match.round or 0, *match.version_ids)
            done, reopened = _replay(arena, entry, tournament, lambda played: played == fixture)
        else:
            done, reopened = _correct(
                arena,
                entry,
                [],
                lambda db: counting.void(db, [match.id]),
                is_hidden=match.is_hidden,
            )
    return pb.VoidMatchResponse(correction=done, tournament=next(iter(reopened), None))


@rpc(Role.TUTOR)
def rematch(arena: Arena, caller: Caller, request: pb.RematchRequest) -> pb.RematchResponse:
    with arena.rescheduling:
        with arena.database.read() as db:
            tournament = lookup.tournament(db, caller, request.tournament)
            field, tally = tournaments.field_of(db, tournament.id), tally_of(db, tournament.id)
        bot = _in_field(field, request.bot, tournament)
        erased = {version.id for version in field if version.source == Source.ERASED}

        def is_its(fixture: Fixture) -> bool:
            return bot.id in fixture[1:] and erased.isdisjoint(fixture[1:])

        if not any(map(is_its, tally.results)):
            raise ArenaError(f"{bot.name} has no result in tournament {tournament.id} yet")
        entry = log_entry(
            caller, request.reason, "rematch", tournament_id=tournament.id, version_id=bot.id
        )
        done, reopened = _replay(arena, entry, tournament, is_its)
    return pb.RematchResponse(correction=done, tournament=next(iter(reopened), None))


def _in_field(field: list[Version], name: str, tournament: Tournament) -> Version:
    if not name.strip():
        raise BadInput("must name the bot whose matches are played again", field="bot")
    found = [field[n] for n in positions_named(name, [(bot.name, bot.label) for bot in field])]
    if not found:
        hint = lookup.suggestion(name, (bot.name for bot in field))
        raise NotFound(f"{quoted(name)} is not in tournament {tournament.id}{hint}")
    if len(found) > 1:
        raise BadInput(f"{name} played more than once: name {' or '.join(v.name for v in found)}")
    if found[0].disqualified:
        raise ArenaError(f"{found[0].name} cannot play: team {found[0].team} is disqualified")
    return found[0]


def _replay(
    arena: Arena, entry: Correction, tournament: Tournament, is_chosen: Callable[[Fixture], bool]
) -> _Done:
    pairing, title = pairing_of(tournament), f"tournament {tournament.id}"
    if tournament.state in _STOPPED:
        raise ArenaError(f"{title} is {tournament.state}, so none of it can be replayed")
    with arena.database.read() as db:
        check_can_run(arena, field := tournaments.field_of(db, tournament.id))
    if pairing.needs_every_result and any(bot.source == Source.ERASED for bot in field):
        raise ArenaError(f"a team of {title} is purged, so its bracket stands")

    def void(db: Connection) -> list[int]:
        tally = tally_of(db, tournament.id)
        fixtures = pairing.depending_on(set(filter(is_chosen, tally.results)), field, tally)
        tournaments.uncount_matches(db, tournament.id, len(fixtures))
        return counting.void(db, sorted(tally.results[key].id for key in fixtures), replay=True)

    return _correct(arena, entry, [tournament], void, is_hidden=tournament.hidden)


@rpc(Role.ORGANISER)
def disqualify_team(
    arena: Arena, caller: Caller, request: pb.DisqualifyTeamRequest
) -> pb.DisqualifyTeamResponse:
    if not request.reason.text.strip():
        raise BadInput("must say why", field="reason")
    notice = "Your team is disqualified, so this bot will not play."
    _set_disqualified(arena, request.name, log_entry(caller, request.reason, "disqualify"), notice)
    return pb.DisqualifyTeamResponse()


@rpc(Role.ORGANISER)
def reinstate_team(
    arena: Arena, caller: Caller, request: pb.ReinstateTeamRequest
) -> pb.ReinstateTeamResponse:
    entry = log_entry(caller, request.reason, "reinstate")
    reopened = _set_disqualified(arena, request.name, entry, "Your team is reinstated.")
    return pb.ReinstateTeamResponse(tournaments=reopened)


def _set_disqualified(
    arena: Arena, name: str, entry: Correction, notice: str
) -> list[pb.Tournament]:
    is_out = entry.action == "disqualify"

    def change(db: Connection) -> list[int]:
        teams.change(db, team.id, disqualified=is_out)
        counting.recount_team(db, team.id)
        return []

    with arena.rescheduling:
        with arena.database.read() as db:
            team = lookup.team(db, name)
            affected = tournaments.with_team(db, team.id)
        if team.disqualified == is_out:
            raise ArenaError(f"team {team.name} is {'already' if is_out else 'not'} disqualified")
        _, reopened = _correct(arena, entry._replace(team_id=team.id), affected, change)
    arena.tasks.call(arena.scheduler.lobby.notify_team, team.id, notice)
    return reopened


@rpc(Role.STAFF)
def list_corrections(
    arena: Arena, caller: Caller, request: pb.ListCorrectionsRequest
) -> pb.ListCorrectionsResponse:
    with arena.database.read() as db:
        return pb.ListCorrectionsResponse(corrections=[_pack(db, c) for c in corrections.every(db)])


def _pack(db: Connection, entry: Correction) -> pb.Correction:
    subject = entry.subject or f"tournament {entry.tournament_id}"
    if student := students.get(db, entry.member_id or 0):
        subject = ", ".join(filter(None, (str(student.member), entry.subject)))
    elif entry.team_id:
        team = f"team {teams.get(db, entry.team_id).name or '(removed)'}"
        subject = ", ".join(filter(None, (team, entry.subject)))
    elif match := matches.get(db, entry.match_id or 0):
        subject = (
            f"match {match.id}, {' v '.join(bots.version(db, n).name for n in match.version_ids)}"
        )
    elif entry.version_id and entry.tournament_id:
        field = {bot.id: bot.name for bot in tournaments.field_of(db, entry.tournament_id)}
        subject = f"{field[entry.version_id]} in {subject}"
    return message_from(pb.Correction, entry, subject=subject, matches=entry.match_ids)


def _correct(
    arena: Arena,
    entry: Correction,
    affected: list[Tournament],
    change: Callable[[Connection], list[int]],
    *,
    is_hidden: bool = False,
) -> _Done:
    """`change` returns the matches that it voided one by one.

    Tournaments in play are stopped meanwhile, so that no match follows from a result that has gone.
    """
    may_reopen = [] if entry.action == "disqualify" else affected
    if may_reopen or any(tournament.state == State.UNFINISHED for tournament in affected):
        arena.play_lock.claim()
    to_play = {t.id: t for t in affected if arena.scheduler.playing(t.id)}
    for tournament_id in to_play:
        arena.tasks.run_from_thread(arena.scheduler.drop(tournament_id))
    try:
        with arena.database.write() as db:
            done = _pack(db, corrections.add(db, entry, change(db)))
            reopened = list(filter(None, (_reopen(db, t.id) for t in may_reopen)))
        to_play |= {tournament.id: tournament for tournament in reopened}
    finally:
        arena.tasks.run_from_thread(schedule_each(arena, to_play.values()))
    if not is_hidden:
        log.info("Correction by %s: %s, %s", done.by, done.action, done.subject)
    return done, [pack_tournament(arena, tournament) for tournament in reopened]


def _reopen(db: Connection, tournament_id: int) -> Tournament | None:
    """None if it has nothing to play."""
    tournament = tournaments.get(db, tournament_id)
    if not tournament or tournament.state in _STOPPED:
        return None
    field, tally = tournaments.field_of(db, tournament_id), tally_of(db, tournament_id)
    if not (due := pairing_of(tournament).remaining(field, tally)):
        return None
    total = max(tournament.matches_total, tournament.matches_done + len(due))
    return tournaments.change(db, tournament, state=State.UNFINISHED, matches_total=total)
