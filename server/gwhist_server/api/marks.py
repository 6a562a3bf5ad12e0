"""What an instructor takes away: marks, and the files that teams have in common."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.standings import get_tournament
from gwhist_server.api.use_case import merged, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.course.copies import Copies
from gwhist_server.course.marks import Marks
from gwhist_server.course.roster import read_roster
from gwhist_server.course.sheets import joined, with_columns
from gwhist_server.files.csv_writer import csv_text
from gwhist_server.grading.hand_ins import assignment_named, hand_ins
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.tournament import State
from gwhist_server.model.version import with_distinct_names
from gwhist_server.store import assignments, bots, bundles, history, students, tournaments


@rpc(Role.STAFF)
async def get_marks(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.GetMarksRequest]
) -> pb.GetMarksResponse:
    request = await merged(pb.GetMarksRequest(), requests)
    return await asyncio.to_thread(_marks, arena, caller, request)


def _marks(arena: Arena, caller: Caller, request: pb.GetMarksRequest) -> pb.GetMarksResponse:
    with arena.database.read() as db:
        tournament = lookup.tournament(db, caller, request.tournament)
        owners = {bot.name: bot.team_id for bot in tournaments.field_of(db, tournament.id)}
        people, last = (
            students.enrolled(db, tournament_id=tournament.id),
            history.last_submissions(db, tournament.created_at),
        )
        absences = {team_id: "withdrew" for team_id, entry in last.items() if entry.version}
        absences |= {bot.team_id: "not in this tournament" for bot in bots.entrants(db)}
    if tournament.state != State.FINISHED and not request.unfinished:
        problem = f"tournament {tournament.id} is {tournament.state}, so its marks are not final"
        raise ArenaError(problem, "give {unfinished} to get them all the same")
    asked = pb.GetTournamentRequest(id=str(tournament.id), without_ratings=True)
    standings = get_tournament(arena, caller, asked).standings
    refusals = {team_id: entry.problem for team_id, entry in last.items()}
    marks = Marks(tournament, standings, owners, people, refusals, absences)
    is_for_saving = request.format == pb.MARKS_FORMAT_SPREADSHEET
    if request.file_name:
        if request.format == pb.MARKS_FORMAT_JSON:
            raise BadInput("marks are added to a roster in its own format, and not as JSON")
        roster = read_roster(
            data := b"".join(request.file), request.file_name, "", request.headings
        )
        added, first, width = marks.for_roster(roster), roster.header_row, len(roster.headings)
        if is_for_saving:
            file = with_columns(data, roster.sheet, first, width, added)
        else:
            file = csv_text(filter(any, joined(roster.sheet.rows[first:], width, added))).encode()
    elif not any(person.team for person in people):
        raise ArenaError(
            "there was no team when it began", "{GetTournament} has a row for each bot"
        )
    elif request.format == pb.MARKS_FORMAT_JSON:
        file = json.dumps(list(marks.for_everyone())).encode()
    else:  # Without a BOM, Excel guesses the encoding.
        file = csv_text(marks.as_rows()).encode("utf-8-sig" if is_for_saving else "utf-8")
    return pb.GetMarksResponse(file=file, warnings=marks.warnings)


@rpc(Role.STAFF)
def list_copies(
    arena: Arena, caller: Caller, request: pb.ListCopiesRequest
) -> pb.ListCopiesResponse:
    with arena.database.read() as db:
        entered = [] if request.assignment else [bot for bot in bots.entrants(db) if bot.team_id]
        ids = set() if request.assignment else tournaments.entered_version_ids(db)
        chosen = (
            [assignment_named(db, request.assignment)]
            if request.assignment
            else assignments.every(db)
        )
        ids |= {h.version.id for a in chosen for h in hand_ins(db, a).values() if h.version}
        found = bots.by_id(db, ids | {bot.id for bot in entered}).values()
    versions = [version for version in found if not version.team_removed]
    copies = Copies()
    for bot in (bot for bot in with_distinct_names(versions) if bot.bundle and bot.team_id):
        with tempfile.TemporaryFile(dir=arena.folder.path) as archive:
            archive.writelines(bundles.chunks(arena.database, bot.bundle))
            copies.add(bot.team, bot.name, archive)
    remote = [bot.name for bot in entered if bot.is_remote]
    return pb.ListCopiesResponse(
        groups=copies.groups(), remote_bots=remote, exact_only=not copies.has_library
    )
