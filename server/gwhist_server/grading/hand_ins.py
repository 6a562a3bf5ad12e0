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

_ACTIONS = "submission", "rollback"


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
    """`is_stamped` means that a platform has said when it came, or else whether it was late."""
    named = [assignment_named(db, name)] if name else assignments.every(db)
    if not (entry.team_id and named):
        return entry
    team_id, time = entry.team_id, entry.time
    own = [(a, a.extended(assignments.terms(db, a.id, team_id)[team_id].extension)) for a in named]
    if is_stamped and (
        past := [(a, b) for a, b in own if name or (a.due < entry.at and not a.is_released)]
    ):
        if len(own := past) > 1:
            raise BadInput("several assignments are past due", "say which with {for_assignment}")
        time = time if entry.late or entry.sent_at else min(time, own[0][1].due)
    is_chosen = bool(name) or (is_stamped and len(own) == 1)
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
        if (is_open and has_team(db, common, team_id)) or (is_chosen and entry.refused):
            late = entry.late or is_late
            return entry._replace(
                assignment_id=its.id, assignment=its.name, sent_at=time, late=late
            )
        if is_chosen:
            end = utc(max(its.due, its.late_until))
            why = "is released" if common.is_released else f"closed at {end} UTC"
            why = "was due before this team was formed" if is_open else why
            remedy = "a tutor or the organiser can give an extension"
            if entry.by_organiser and not entry.sent_at:
                remedy = "say when it came with {sent_at}, or give an extension"
            raise ArenaError(f"{its.name} {why}", remedy)
    return entry


def reassign_uploads(db: Connection, old: Assignment, team_id: int | None = None) -> None:
    """After `old` was given more time, uploads count for it as if that had been known.

    One that was late for another assignment, or is part of a release, stays there.
    """
    others = {other.id: other for other in assignments.every(db)}
    for entry in history.every(db, team_id):
        other = others.get(entry.assignment_id or 0)
        if other and (other.id == old.id or other.is_released or entry.time > other.due):
            continue
        if entry.action in _ACTIONS and entry.version and entry.time > old.due:
            moved = with_assignment(db, entry)
            if moved.assignment_id == old.id:
                history.reassign(db, moved)


def days_late(db: Connection, entry: Entry, version: Version) -> int:
    if not (entry.assignment_id and (team_id := entry.team_id)):
        return 0
    extension = assignments.terms(db, entry.assignment_id, team_id)[team_id].extension
    times = (e.time for e in history.every(db, team_id) if e.version == version.label)
    its = assignments.get(db, entry.assignment_id).extended(extension)
    return its.days_late(min([entry.time, *times]))


def hand_ins(
    db: Connection, assignment: Assignment, team_id: int | None = None
) -> defaultdict[int, HandIn]:
    """By team: of all, or only of that one."""
    terms, entries = assignments.terms(db, assignment.id, team_id), defaultdict(list)
    for entry in sorted(history.every(db, team_id), key=lambda entry: entry.time):
        if entry.team_id:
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
            (e, hosted[key])
            for e in every
            if e.action in _ACTIONS and (key := (team, e.version, e.bot.lower())) in hosted
        ]
        own = [(e, version) for e, version in sent if e.assignment_id == assignment.id]
        earlier = [(e, version) for e, version in sent if e.time <= due]
        tried = [e for e in every if e.assignment_id == assignment.id]
        notes = [f"last upload refused: {e.problem}" for e in tried[-1:] if e.refused]
        in_time = (e for e in every if e.time <= due or e.assignment_id == assignment.id)
        is_withdrawn = {e.bot.lower(): e.action == "withdrawal" for e in in_time if e.version}
        standing = [pair for pair in (*earlier, *own) if not is_withdrawn[pair[0].bot.lower()]]
        for entry, version in (standing or own or earlier)[-1:]:
            is_own = entry.assignment_id == assignment.id
            notes += [] if is_own else ["an earlier upload counts, for want of one sent for it"]
            notes += [] if standing else ["it is withdrawn, but the team has no other"]
            is_assumed = entry.by_organiser and entry.sent_at == assignment.due != entry.at
            notes += (
                ["in time by its platform, which gives no time"] if is_own and is_assumed else []
            )
            # The same files sent again are no later than they were.
            first = next(e.time for e, same in sent if same.label == version.label)
            found[team] = HandIn(version, first, "; ".join(notes), is_own)
        if chosen := by_id.get(terms[team].version_id or 0):
            times = (e.time for e, version in (*earlier, *own) if version == chosen)
            at = min(times, default=found[team].at)
            found[team] = HandIn(chosen, at, "version chosen in a regrade")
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
    for assignment in assignments.every(db):
        if not assignment.is_released:
            remember_teams(db, assignment)


def remember_teams(db: Connection, assignment: Assignment) -> None:
    """One that is due stays with the teams that it had. One that is not follows today's."""
    if now() > assignment.due:
        kept = people(db, assignment)
    else:
        kept = [p for p in students.enrolled(db, assignment_id=assignment.id) if not p.team]
    students.remember(db, kept, assignment_id=assignment.id)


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
