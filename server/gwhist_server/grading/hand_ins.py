"""Which assignment an upload counts for, and which upload a team is graded on."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection

from gwhist_server.model.assignment import Assignment
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.text import listed, quoted
from gwhist_server.model.times import now, utc
from gwhist_server.model.version import Source, Version
from gwhist_server.store import assignments, bots, history, students
from gwhist_server.store.history import Entry
from gwhist_server.store.students import Enrolment


class HandIn(NamedTuple):
    version: Version | None = None
    at: str = ""
    note: str = ""
    is_sent_for_it: bool = False


def assignment_named(db: Connection, name: str) -> Assignment:
    known = assignments.every(db)
    for assignment in known:
        if assignment.name.casefold() == " ".join(name.split()).casefold():
            return assignment
    names = f": there is {listed([a.name for a in known])}" if known else ""
    raise NotFound(f"there is no assignment {quoted(name)}{names}")


def with_assignment(
    db: Connection, entry: Entry, name: str = "", *, is_stamped: bool = False
) -> Entry:
    """`is_stamped` means that a platform has said whether it was late, though not when it came."""
    named = [assignment_named(db, name)] if name else assignments.every(db)
    if not (entry.team_id and named):
        return entry
    team_id, time = entry.team_id, entry.sent_at or entry.at
    own = [(a, a.extended(assignments.terms(db, a.id, team_id)[team_id].extension)) for a in named]
    if is_stamped and (
        past := [(a, b) for a, b in own if name or (a.due < time and not a.is_released)]
    ):
        if len(own := past) > 1:
            raise BadInput("several assignments are past due", "say which with {for_assignment}")
        time = time if entry.late else min(time, own[0][1].due)
    sent = {e.assignment_id for e in history.every(db, team_id) if e.version}
    for common, its in sorted(own, key=lambda pair: pair[1].due):
        is_late = time > its.due
        is_open = time <= max(its.due, its.late_until)
        may_replace = bool(name or is_stamped) and not common.is_released
        if is_late:
            is_open &= may_replace or common.id not in sent
        else:
            is_open &= (
                not common.is_released or its != common or (bool(name) and common.id not in sent)
            )
        if is_open and has_team(db, common, team_id):
            late = entry.late or is_late
            return entry._replace(
                assignment_id=its.id, assignment=its.name, sent_at=time, late=late
            )
        if name or (is_stamped and len(own) == 1):
            end = utc(max(its.due, its.late_until))
            why = "is released" if common.is_released else f"closed at {end} UTC"
            why = "was due before this team was formed" if is_open else why
            raise ArenaError(f"{its.name} {why}", "a tutor or the organiser can give an extension")
    return entry


def hand_ins(
    db: Connection, assignment: Assignment, team_id: int | None = None
) -> defaultdict[int, HandIn]:
    """By team: of all, or only of that one."""
    terms, entries = assignments.terms(db, assignment.id, team_id), defaultdict(list)
    for entry in history.every(db, team_id):
        if entry.team_id and entry.action in ("submission", "rollback"):
            entries[entry.team_id].append(entry)
    versions = bots.made_by(db, team_id) if team_id else list(bots.by_id(db).values())
    hosted = {
        (v.team_id, v.label, v.name.partition(".")[0].lower()): v
        for v in versions
        if v.source == Source.SUBMITTED
    }
    by_id, found = {version.id: version for version in versions}, defaultdict[int, HandIn](HandIn)
    for team, every in entries.items():
        due = assignment.extended(terms[team].extension).due
        sent = [
            (e, hosted[key]) for e in every if (key := (team, e.version, e.bot.lower())) in hosted
        ]
        sent.sort(key=lambda pair: pair[0].sent_at or pair[0].at)
        own = [(e, version) for e, version in sent if e.assignment_id == assignment.id]
        earlier = [(e, version) for e, version in sent if (e.sent_at or e.at) <= due]
        tried = [e for e in every if e.assignment_id == assignment.id]
        notes = [f"last upload refused: {e.problem}" for e in tried[-1:] if e.refused]
        for entry, version in (own or earlier)[-1:]:
            notes += [] if own else ["nothing was sent for it, so an earlier upload counts"]
            is_assumed = entry.by_organiser and entry.sent_at == assignment.due != entry.at
            notes += ["in time by its platform, which gives no time"] if own and is_assumed else []
            # The same files sent again are no later than they were.
            first = min((e.sent_at for e, same in own if same == version), default=entry.at)
            found[team] = HandIn(
                version, first if own else entry.sent_at or first, "; ".join(notes), bool(own)
            )
        if chosen := by_id.get(terms[team].version_id or 0):
            times = [entry.sent_at for entry, version in own if version == chosen]
            found[team] = HandIn(
                chosen, min(times, default=found[team].at), "version chosen in a regrade"
            )
        elif not found[team].version:
            found[team] = HandIn(note="".join(notes))
    return found


def people(db: Connection, assignment: Assignment) -> list[Enrolment]:
    """Who gets its grades: those remembered for it, and until the release any newcomers."""
    kept = students.enrolled(db, assignment_id=assignment.id)
    if assignment.is_released:
        return kept
    today = students.enrolled(db)
    placed = {person.student_id for person in kept if person.team}
    merged = {p.student_id: p for p in kept} | {
        p.student_id: p for p in today if p.student_id not in placed
    }
    merged.pop(None, None)
    teams = {p.team.id: p for p in (*kept, *today) if p.team and not p.student_id}
    with_members = {person.team.id for person in merged.values() if person.team}
    bare = (person for team_id, person in teams.items() if team_id not in with_members)
    return students.in_order([*merged.values(), *bare])


def before_teams_change(db: Connection) -> None:
    """An assignment that is due stays with the teams that it had."""
    for assignment in assignments.every(db):
        if now() > assignment.due and not assignment.is_released:
            students.remember(db, people(db, assignment), assignment_id=assignment.id)


def has_team(db: Connection, assignment: Assignment, team_id: int) -> bool:
    """Not one that was formed, after the due time, of students who had teams then."""
    if now() <= assignment.due and not assignment.is_released:
        return True
    return any(person.team and person.team.id == team_id for person in people(db, assignment))


def team_of(
    db: Connection, assignment: Assignment, student_id: int | None, team_id: int | None
) -> int | None:
    """The team whose result a student gets, or else that team itself."""
    if not student_id:
        return team_id
    own = (p.team.id for p in people(db, assignment) if p.team and p.student_id == student_id)
    return next(own, None)
