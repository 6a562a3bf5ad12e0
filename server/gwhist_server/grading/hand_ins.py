"""Which assignment an upload counts for, and which upload a team is graded on."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from gwhist_server.grading.people import has_team
from gwhist_server.model.assignment import Assignment
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.text import listed, quoted
from gwhist_server.model.times import utc
from gwhist_server.model.version import Source, Version
from gwhist_server.store import assignments, bots, history
from gwhist_server.store.history import Entry


class HandIn(NamedTuple):
    version: Version | None = None
    at: str = ""
    note: str = ""


class _Upload(NamedTuple):
    entry: Entry
    version: Version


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
        time = time if entry.late or entry.sent_at else min(time, own[0][0].due)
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
                assignment_id=its.id,
                assignment=its.name,
                sent_at=time,
                late=late,
                is_named=is_chosen,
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
    for entry in history.every(db, team_id):
        if entry.team_id:
            entries[entry.team_id].append(entry)
    versions = bots.made_by(db, team_id) if team_id else list(bots.by_id(db).values())
    hosted = {
        (v.team_id, v.label, v.name.partition(".")[0].lower()): v
        for v in versions
        if v.source == Source.SUBMITTED
    }
    dues: dict[int | None, str] = {other.id: other.due for other in assignments.every(db)}
    by_id, found = {version.id: version for version in versions}, defaultdict[int, HandIn](HandIn)
    for team, every in entries.items():
        its = assignment.extended(terms[team].extension)
        sent = [
            _Upload(e, hosted[key])
            for e in sorted(every, key=lambda entry: entry.time)
            if e.action != "withdrawal" and (key := (team, e.version, e.bot.lower())) in hosted
        ]
        candidates = _candidates(assignment, its, sent, dues)
        found[team] = _hand_in(assignment, its, every, candidates)
        if chosen := by_id.get(terms[team].version_id or 0):
            times = (entry.time for entry, version in candidates if version == chosen)
            at = min(times, default=found[team].at)
            found[team] = HandIn(chosen, at, "version chosen in a regrade")
    return found


def _candidates(
    common: Assignment, its: Assignment, sent: list[_Upload], dues: Mapping[int | None, str]
) -> list[_Upload]:
    """What a team could be graded on, with the best claim last.

    Times can change after an upload. So it is also for this assignment if that would be its
    default now, and a change that is taken back leaves no trace.
    """
    if (last := common.last_unseen_version_id) is not None:  # An early release closed it.
        sent = [
            upload
            for upload in sent
            if upload.version.id <= last
            or upload.entry.time > common.due
            or upload.entry.assignment_id == its.id
        ]
    in_time = [upload for upload in sent if upload.entry.time <= its.due]
    own = [upload for upload in sent if upload.entry.assignment_id == its.id]
    free = [
        upload
        for upload in sent
        if not upload.entry.is_named
        and dues.get(upload.entry.assignment_id, its.due) >= its.due
        and upload.entry.time <= max(its.due, its.late_until)
    ]
    if own:
        claims = {*own, *set(free).intersection(in_time)}
        return in_time + [upload for upload in sent if upload in claims]
    return in_time + [upload for upload in free[:1] if upload.entry.time > its.due]


def _hand_in(
    common: Assignment, its: Assignment, every: list[Entry], candidates: list[_Upload]
) -> HandIn:
    tried = sorted((e for e in every if e.assignment_id == its.id), key=lambda entry: entry.time)
    notes = [f"last upload refused: {e.problem}" for e in tried[-1:] if e.refused]
    if not candidates:
        return HandIn(note="".join(notes))
    counted = {upload.entry for upload in candidates}
    is_withdrawn = {
        e.bot.lower(): e.action == "withdrawal"
        for e in every
        if e in counted or (e.version and e.time <= its.due)
    }
    standing = [upload for upload in candidates if not is_withdrawn[upload.entry.bot.lower()]]
    entry, version = (standing or candidates)[-1]
    if entry.assignment_id != its.id:
        notes.append("an earlier upload counts, which was not sent for it")
    elif entry.by_organiser and entry.sent_at == common.due != entry.at:
        notes.append("in time by its platform, which gives no time")
    if not standing:
        notes.append("it is withdrawn, but the team has no other")
    # The same files sent again are no later than they were.
    first = min(e.time for e, same in candidates if same.bundle == version.bundle)
    return HandIn(version, first, "; ".join(notes))
