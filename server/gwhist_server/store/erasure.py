"""Erases what a removed team wrote, and who it was. Its results stay, so no rating moves."""

import json

from sqlalchemy import Connection, String, cast, delete, select, update

from gwhist_server.model.version import Source, Version
from gwhist_server.store import assignments, bots, counting, packing, schema, teams
from gwhist_server.store.database import update_row
from gwhist_server.store.schema import corrections, matches, records, versions

_REMOVED = "(removed)"


def versions_to_erase(db: Connection, team_id: int) -> list[Version]:
    """Its own, and the organiser's copies of them, unless grades depend on one as a benchmark."""
    own = bots.made_by(db, team_id)
    digests = {version.bundle for version in own if version.bundle}
    benchmarks = {n for assignment in assignments.every(db) for n in assignment.benchmark_ids}
    copies = (version for version in bots.made_by(db, None) if version.bundle in digests)
    return own + [version for version in copies if version.id not in benchmarks]


def erase(db: Connection, team_id: int) -> None:
    erased = versions_to_erase(db, team_id)
    ids = [version.id for version in erased]
    for side in (0, 1):
        _erase_side(db, ids, side)
    blank = {"label": "#" + cast(versions.c.id, String), "bundle": "", "file_name": ""}
    db.execute(update(versions).where(versions.c.id.in_(ids)).values(source=Source.ERASED, **blank))
    for bot_id in {version.bot_id for version in erased}:
        if not any(version.source != Source.ERASED for version in bots.versions_of(db, bot_id)):
            bots.change(db, bot_id, name="", name_key="")
            bots.withdraw(db, bot_id)
    db.execute(update(schema.entries).where(schema.entries.c.version_id.in_(ids)).values(origin=""))
    is_about_it = (corrections.c.team_id == team_id) | corrections.c.version_id.in_(ids)
    db.execute(update(corrections).where(is_about_it).values(reason=_REMOVED))
    people, enrolled = select(schema.members.c.id).filter_by(team_id=team_id), schema.enrolments.c
    is_its_own = (enrolled.team_id == team_id) & enrolled.member_id.is_(None)
    db.execute(delete(schema.enrolments).where(is_its_own | enrolled.member_id.in_(people)))
    _erase_grades(db, team_id)
    db.execute(delete(schema.set_grades).where(schema.set_grades.c.member_id.in_(people)))
    about_them = update(corrections).where(corrections.c.member_id.in_(people))
    db.execute(about_them.values(reason=_REMOVED, member_id=None, team_id=team_id))
    for table in (schema.members, schema.history):
        db.execute(delete(table).where(table.c.team_id == team_id))
    # Files that another team has sent too are that team's.
    digests, chunks = {version.bundle for version in erased}, schema.bundle_chunks
    is_unused = chunks.c.digest.not_in(select(versions.c.bundle))
    db.execute(delete(chunks).where(chunks.c.digest.in_(digests), is_unused))
    teams.change(db, team_id, name="", extension="")
    counting.recount_team(db, team_id)


def _erase_grades(db: Connection, team_id: int) -> None:
    """Only their words: a student who has left the team keeps the grade."""
    db.execute(update(schema.set_grades).filter_by(team_id=team_id).values(reason=_REMOVED))
    for assignment in assignments.every(db):
        if frozen := assignments.terms(db, assignment.id, team_id)[team_id].frozen:
            blank = json.dumps(json.loads(frozen) | {"note": ""})
            assignments.set_terms(db, assignment.id, team_id, frozen=blank)


def _erase_side(db: Connection, version_ids: list[int], side: int) -> None:
    """What those versions printed or raised, in the matches where they had that side."""
    prefix = ("first", "second")[side]
    query = select(matches, *records.c["hands", "reasons"]).join_from(matches, records)
    for row in db.execute(query.where(matches.c[f"{prefix}_id"].in_(version_ids))).all():
        faults = [
            f | {"detail": _REMOVED} if f["side"] == side else f for f in json.loads(row.faults)
        ]
        update_row(db, matches, row.id, faults=json.dumps(faults), note=row.note and _REMOVED)
        hands = packing.unpack_hands(row.hands, row.reasons)
        kept = (hand if hand.winner == side else hand._replace(reason="") for hand in hands)
        blank = {f"{prefix}_log": packing.pack_log(""), "reasons": packing.pack_reasons(kept)}
        db.execute(update(records).where(records.c.match_id == row.id).values(blank))
