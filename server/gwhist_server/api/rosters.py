"""Importing a roster, which adds teams and adds or moves students, and dropping a student."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import count

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api import tokens
from gwhist_server.api.use_case import log_entry, merged, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.course.import_report import import_notes, rows_with_tokens
from gwhist_server.course.roster import read_roster
from gwhist_server.files.csv_writer import csv_text
from gwhist_server.grading.people import before_teams_change
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MAX_ROSTER_ROWS
from gwhist_server.model.member import Directory, Member, unique_names
from gwhist_server.model.names import SimilarNames, check_team_name
from gwhist_server.model.text import check_line, quoted
from gwhist_server.store import corrections, students, teams
from gwhist_server.store.students import Student

_MAX_CHARACTERS = 320
_MAX_IDS = 20


@rpc(Role.ORGANISER)
async def import_roster(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.ImportRosterRequest]
) -> pb.ImportRosterResponse:
    request = await merged(pb.ImportRosterRequest(), requests)
    return await asyncio.to_thread(
        _import_file if request.file_name or request.file else _import, arena, request
    )


def _import_file(arena: Arena, request: pb.ImportRosterRequest) -> pb.ImportRosterResponse:
    asked, label = request.column.strip(), request.file_name or "the file"
    roster = read_roster(b"".join(request.file), label, asked, request.headings)
    column = roster.team_column(asked)
    roster.check_unknown_columns(column, is_column_given=bool(asked))
    names = roster.teams(column, request.group_prefix.strip())
    request.entries.extend(roster.entries(names))
    request.individual = column is None
    response = _import(arena, request)
    response.notes.extend(import_notes(roster, column, names, request, response))
    response.csv = "" if request.dry_run else csv_text(rows_with_tokens(roster, names, response))
    return response


def _import(arena: Arena, request: pb.ImportRosterRequest) -> pb.ImportRosterResponse:
    if len(request.entries) > MAX_ROSTER_ROWS:
        raise BadInput(f"a roster can have at most {MAX_ROSTER_ROWS:,} students")
    with arena.database.write() as db:
        before_teams_change(db)
        response = (work := _Import(db, request)).run()
        if request.dry_run:
            db.rollback()
    if not request.dry_run:
        _disconnect(arena, work.left)
    return response


@rpc(Role.ORGANISER)
def drop_student(
    arena: Arena, caller: Caller, request: pb.DropStudentRequest
) -> pb.DropStudentResponse:
    with arena.database.write() as db:
        student = lookup.student(db, request.student)
        before_teams_change(db)
        _drop(db, student.id)
        corrections.add(db, log_entry(caller, request.reason, "drop", member_id=student.id))
        team = teams.get(db, student.team_id) if student.team_id else None
        issued = tokens.end_shared_token(db, team) if team and team.token_hash else []
    _disconnect(arena, [team.id] if team else [])
    return pb.DropStudentResponse(
        student=pb.RosterEntry(team=team.name if team else "", member=student.member.pack()),
        ended_token=bool(team and team.token_hash),
        tokens=issued,
    )


def _drop(db: Connection, student_id: int) -> None:
    students.change(db, student_id, team_id=None, token_hash=None, dropped=True)


def _disconnect(arena: Arena, team_ids: Iterable[int]) -> None:
    """Whoever has left may have connected one of their bots."""
    for team_id in team_ids:
        arena.tasks.call(arena.scheduler.lobby.disconnect_team, team_id, "its team lost a member")


def _checked(packed: pb.Member) -> Member:
    if len(packed.ids) > _MAX_IDS:
        raise BadInput(f"a student can have at most {_MAX_IDS} ids")
    texts = packed.name, packed.email, packed.login, *packed.ids
    name, email, login, *ids = (
        check_line(t, "a student's name or id", _MAX_CHARACTERS) for t in texts
    )
    return Member(name, email, login, tuple(filter(None, ids)))


class _Import:
    def __init__(self, db: Connection, request: pb.ImportRosterRequest) -> None:
        self._db, self._request = db, request
        self._before = {student.id: student for student in students.every(db, with_dropped=True)}
        self._names = {team.id: team.name for team in teams.every(db)}
        self._ids = {name.casefold(): team_id for team_id, name in self._names.items()}
        self._similar, self._new_teams = SimilarNames(self._names.values()), set[int]()
        self._directory = Directory((known.id, known.member) for known in self._before.values())
        self._team_of = {
            s.id: s.team_id if s.team_id in self._names else None for s in self._before.values()
        }
        self._in_use = set(self._team_of.values())
        # One with no token has had members, and its bots are not a namesake's.
        self._in_use.update(team.id for team in teams.every(db) if not team.token_hash)
        self._imported: set[int] = set()
        self.left: set[int] = set()
        """The teams that have lost a member."""

    def run(self) -> pb.ImportRosterResponse:
        request, before = self._request, self._team_of.copy()
        people = [_checked(row.member) for row in request.entries]
        unique = unique_names(people)
        rows = []
        for entry, member in zip(request.entries, people, strict=True):
            known = self._find(member, is_name_unique=member.name_key in unique)
            team_id = self._team_of[known] if known else None
            if entry.team:
                team_id = self._team_named(check_team_name(entry.team))
            elif request.individual and member and team_id is None:
                team_id = self._team_for(member)
            rows.append((team_id, self._save(known, team_id, member) if member else None))
        response = pb.ImportRosterResponse(members_added=len(self._team_of) - len(before))
        self._note_changes(response, before)
        self._issue_tokens(response, rows)
        return response

    def _find(self, member: Member, *, is_name_unique: bool) -> int | None:
        found = self._directory.find(member, by_name=is_name_unique or not member.identifiers)
        found = [key for key in found if not self._is_another_row(key, member)]
        if len(found) > 1:
            raise BadInput(
                f"several students are known as {member}", "add a column of emails or ids"
            )
        return found[0] if found else None

    def _is_another_row(self, key: int, member: Member) -> bool:
        """Two names in one roster are two students, though a contact address or a number agree."""
        other = self._directory.members[key]
        has_other_name = bool(member.name and other.name) and member.name_key != other.name_key
        shared = member.identifiers & other.identifiers
        is_chance = all(map(str.isdigit, shared)) and shared != member.identifiers
        is_weak = is_chance or shared == {member.email.casefold()}
        return key in self._imported and has_other_name and is_weak

    def _team_named(self, name: str, *, is_typed: bool = True) -> int:
        if name.casefold() not in self._ids:
            if is_typed and not self._request.allow_similar:
                self._similar.add(name)
            self._new_teams.add(team_id := teams.add(self._db, name, None))
            self._ids[name.casefold()], self._names[team_id] = team_id, name
        return self._ids[name.casefold()]

    def _team_for(self, member: Member) -> int:
        """Team names are public, so a namesake gets a number, and nobody an email address."""
        name = member.name or str(member).partition("@")[0]
        names = (f"{name[:58]} {number}" if number > 1 else name[:64] for number in count(1))
        free = (n for n in names if self._ids.get(n.strip().casefold(), 0) not in self._in_use)
        return self._team_named(check_team_name(next(free)), is_typed=False)

    def _save(self, known: int | None, team_id: int | None, member: Member) -> int:
        if known in self._imported and (other := self._team_of[known]) not in (None, team_id):
            both = " and ".join(quoted(self._names[key]) for key in (other, team_id) if key)
            remedy = "keep one row, or for namesakes add a column of emails or ids"
            raise BadInput(f"{member} is listed in both {both}", remedy)
        member = self._directory.members[known].updated(member) if known else member
        known = students.save(self._db, known, team_id, member)
        self._directory.put(known, member)
        self._team_of[known] = team_id
        self._in_use.add(team_id)
        self._imported.add(known)
        return known

    def _note_changes(
        self, response: pb.ImportRosterResponse, before: dict[int, int | None]
    ) -> None:
        if self._request.drop_missing and not self._imported:
            raise BadInput("would drop everyone, as no student is listed", field="drop_missing")
        for key, old in before.items():
            member, stored = self._directory.members[key].pack(), self._before[key]
            # A removed team's members are neither here nor missing.
            if key not in self._imported and not stored.dropped and old == stored.team_id:
                response.missing.add(team=self._names[old] if old else "", member=member)
                if self._request.drop_missing:
                    _drop(self._db, key)
                    self._team_of[key] = None
            if stored.member.name and Member.unpack(member).name_key != stored.member.name_key:
                response.notes.append(f"{stored.member.name} is now called {member.name}.")
            if old and (new := self._team_of[key]) != old:
                self.left.add(old)
                if new:
                    response.moved.add(team=self._names[new], member=member)

    def _issue_tokens(
        self, response: pb.ImportRosterResponse, rows: list[tuple[int | None, int | None]]
    ) -> None:
        """`rows` has each entry's team and student."""
        db, is_shown = self._db, not self._request.dry_run
        own: dict[int, str] = {}
        shared: dict[int | None, str] = {}
        for known in self._imported:
            if not (known in self._before and self._before[known].token_hash):
                student = Student(known, None, self._directory.members[known])
                own[known] = tokens.issue_to_student(db, student, "").token if is_shown else ""
        for empty in self._new_teams - self._in_use:
            shared[empty] = (
                tokens.issue_to_team(db, teams.get(db, empty))[0].token if is_shown else ""
            )
        for team in (teams.get(db, team_id) for team_id in sorted(self.left)):
            if team.token_hash:
                response.ended_tokens.append(team.name)
                response.other_tokens.extend(tokens.end_shared_token(db, team) if is_shown else ())
        listed = {}
        for team_id, key in rows:
            response.entry_teams.append(self._names[team_id] if team_id else "")
            response.entry_tokens.append(own.get(key, "") if key else shared.get(team_id, ""))
            if team_id and team_id not in listed:
                name, is_new = self._names[team_id], team_id in self._new_teams
                listed[team_id] = response.teams.add(
                    name=name, token=shared.get(team_id), is_new=is_new
                )
        for key, team_id in self._team_of.items():
            if team_id in listed:
                listed[team_id].members.append(self._directory.members[key].pack(own.get(key, "")))
