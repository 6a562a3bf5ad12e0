"""Importing a roster: teams are added, and members are added or moved."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.use_case import merged, rpc
from gwhist_server.arena.access import Caller, Role, new_token, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.course.import_report import import_notes, rows_with_tokens
from gwhist_server.course.roster import read_roster
from gwhist_server.files.csv_writer import csv_text
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MAX_ROSTER_ROWS
from gwhist_server.model.member import Directory, Member, unique_names
from gwhist_server.model.names import check_team_name
from gwhist_server.model.text import check_line
from gwhist_server.store import teams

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
    asked, dry_run = request.column.strip(), request.dry_run
    roster = read_roster(b"".join(request.file), request.file_name or "the file", asked)
    column = roster.team_column(asked)
    names = roster.teams(column, request.group_prefix.strip())
    entries = roster.entries(names)
    response = _import(
        arena, pb.ImportRosterRequest(entries=entries, individual=column is None, dry_run=dry_run)
    )
    response.notes.extend(import_notes(roster, column, names, response, dry_run=dry_run))
    response.csv = "" if dry_run else csv_text(rows_with_tokens(roster, names, response))
    return response


def _import(arena: Arena, request: pb.ImportRosterRequest) -> pb.ImportRosterResponse:
    if len(request.entries) > MAX_ROSTER_ROWS:
        raise BadInput(f"a roster can have at most {MAX_ROSTER_ROWS:,} students")
    with arena.database.write() as db:
        response = _Import(db).run(request)
        if request.dry_run:
            db.rollback()
            for team in response.teams:
                team.token = ""
    return response


def _checked(packed: pb.Member) -> Member:
    if len(packed.ids) > _MAX_IDS:
        raise BadInput(f"a student can have at most {_MAX_IDS} ids")
    texts = packed.name, packed.email, packed.login, *packed.ids
    name, email, login, *ids = (
        check_line(t, "a student's name or id", _MAX_CHARACTERS) for t in texts
    )
    return Member(name, email, login, tuple(filter(None, ids)))


class _Import:
    def __init__(self, db: Connection) -> None:
        self._db, stored = db, teams.memberships(db)
        self._names = {team.id: team.name for team in teams.every(db)}
        self._ids = {name.casefold(): team_id for team_id, name in self._names.items()}
        self._tokens: dict[int, str] = {}
        self._directory = Directory((known.id, known.member) for known in stored)
        self._team_of = {s.id: s.team_id if s.team_id in self._names else None for s in stored}
        self._in_use = set(self._team_of.values())
        self._imported: set[int] = set()

    def run(self, request: pb.ImportRosterRequest) -> pb.ImportRosterResponse:
        before, people = self._team_of.copy(), [_checked(row.member) for row in request.entries]
        unique = unique_names(people)
        team_ids = []
        for entry, member in zip(request.entries, people, strict=True):
            known = self._find(member, is_name_unique=member.name_key in unique)
            team_id = self._team_of[known] if known else None
            if entry.team:
                team_id = self._team_named(check_team_name(entry.team))
            elif request.individual and member and team_id is None:
                team_id = self._team_for(member)
            if member:
                self._save(known, team_id, member)
            team_ids.append(team_id)
        return self._response(team_ids, before)

    def _find(self, member: Member, *, is_name_unique: bool) -> int | None:
        found = self._directory.find(member, by_name=is_name_unique or not member.identifiers)
        found = [key for key in found if not self._only_shares_an_email(key, member)]
        if len(found) > 1:
            raise BadInput(
                f"several students are known as {member}", "add a column of emails or ids"
            )
        return found[0] if found else None

    def _only_shares_an_email(self, key: int, member: Member) -> bool:
        """Two names in one roster are two students, even if they have one contact address."""
        other = self._directory.members[key]
        has_other_name = bool(member.name and other.name) and member.name_key != other.name_key
        shared = member.identifiers & other.identifiers
        return key in self._imported and has_other_name and shared == {member.email.casefold()}

    def _team_named(self, name: str) -> int:
        if name.casefold() not in self._ids:
            team_id = teams.add(self._db, name, token_hash(token := new_token()))
            self._ids[name.casefold()], self._names[team_id] = team_id, name
            self._tokens[team_id] = token
        return self._ids[name.casefold()]

    def _team_for(self, member: Member) -> int:
        """Team names are public, so a namesake gets a number, and nobody an email address."""
        name = member.name or str(member).partition("@")[0]
        names = (f"{name[:58]} {number}" if number > 1 else name[:64] for number in count(1))
        free = (n for n in names if self._ids.get(n.strip().casefold(), 0) not in self._in_use)
        return self._team_named(check_team_name(next(free)))

    def _save(self, known: int | None, team_id: int | None, member: Member) -> None:
        member = self._directory.members[known].updated(member) if known else member
        if not known or (team_id, member) != (self._team_of[known], self._directory.members[known]):
            known = teams.save_member(self._db, known, team_id, member)
        self._directory.put(known, member)
        self._team_of[known] = team_id
        self._in_use.add(team_id)
        self._imported.add(known)

    def _response(
        self, team_ids: list[int | None], before: dict[int, int | None]
    ) -> pb.ImportRosterResponse:
        response = pb.ImportRosterResponse(
            entry_teams=[self._names[key] if key else "" for key in team_ids],
            members_added=len(self._team_of) - len(before),
        )
        imported = {
            key: response.teams.add(
                name=self._names[key], token=self._tokens.get(key, ""), is_new=key in self._tokens
            )
            for key in dict.fromkeys(filter(None, team_ids))
        }
        for key, team_id in self._team_of.items():
            if team_id in imported:
                imported[team_id].members.append(member := self._directory.members[key].pack())
                if before.get(key) not in (None, team_id):
                    response.moved.add(team=self._names[team_id], member=member)
        return response
