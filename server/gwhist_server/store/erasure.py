"""Erases all that tells who a removed team was. Its results stay, so no rating moves."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby

from sqlalchemy import Connection, Table, delete, or_, select, update

from gwhist_server.model.version import ERASED_PREFIX, Source, Status, Version
from gwhist_server.store import bots, counting, members, packing, schema
from gwhist_server.store.database import insert_row
from gwhist_server.store.schema import matches, records, versions
from gwhist_server.store.teams import Team

_Scrub = Callable[[str], str]


def versions_to_erase(db: Connection, team: Team) -> list[Version]:
    """Its own, and the organiser's copies: those with its files, or run under one of its names."""
    own = bots.made_by(db, team.id)
    bot_ids, digests = {one.bot_id for one in own}, {one.bundle for one in own} - {""}
    return own + [
        one
        for one in bots.by_id(db).values()
        if one.source == Source.PATH and (one.bot_id in bot_ids or one.bundle in digests)
    ]


def erase(db: Connection, team: Team) -> None:
    erased = versions_to_erase(db, team)
    people = [one.member for one in members.every(db, team.id)]
    names = {one.name.partition(".")[0] for one in erased}
    details = (text for one in people for text in (one.name, one.email, one.login))
    turned = (" ".join(reversed(one.name.split(", "))) for one in people)  # From `Lee, Ann`.
    scrub = _scrubber([team.name, *names, *details, *turned])
    _erase_matches(db, {one.id for one in erased}, scrub)
    _erase_versions(db, erased)
    _scrub_column(db, schema.tournaments, "name", scrub)
    for column in ("subject", "reason"):
        _scrub_column(db, schema.corrections, column, scrub)
    for table in (schema.members, schema.history):
        db.execute(delete(table).where(table.c.team_id == team.id))
    facts = list(map(bots.change_fact, names))
    db.execute(delete(schema.facts).where(schema.facts.c.name.in_(facts)))
    db.execute(
        update(schema.teams).where(schema.teams.c.id == team.id).values(name="", extension="")
    )
    counting.recount_team(db, team.id)


def _scrubber(names: Iterable[str]) -> _Scrub:
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    pattern = rf"(?i)(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first))})(?![^\W_])"
    return partial(re.compile(pattern).sub, "(removed)")


def _scrub_column(db: Connection, table: Table, column: str, scrub: _Scrub) -> None:
    for row_id, text in db.execute(select(table.c.id, table.c[column])).all():
        if scrub(text) != text:
            db.execute(update(table).where(table.c.id == row_id).values({column: scrub(text)}))


def _erase_matches(db: Connection, ids: set[int], scrub: _Scrub) -> None:
    """An opponent may have printed its name too."""
    query = select(*matches.c["id", "first_id", "second_id", "faults", "note"])
    query = query.where(or_(matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)))
    columns = records.c["first_log", "second_log"]
    for match in db.execute(query).all():
        is_its = match.first_id in ids, match.second_id in ids
        faults = [
            one | {"detail": "(removed)" if is_its[one["side"]] else scrub(one["detail"])}
            for one in json.loads(match.faults)
        ]
        change = update(matches).where(matches.c.id == match.id)
        db.execute(change.values(faults=json.dumps(faults), note=scrub(match.note)))
        record = select(*columns, *records.c["hands", "reasons"])
        *logs, hands, reasons = db.execute(record.where(records.c.match_id == match.id)).one()
        kept = {
            column: packing.pack_log("" if is_own else scrub(packing.unpack_log(log)))
            for column, log, is_own in zip(columns, logs, is_its, strict=True)
        }
        scrubbed = reasons and packing.pack_reasons(
            hand._replace(reason="" if is_its[1 - hand.winner] else scrub(hand.reason))
            for hand in packing.unpack_hands(hands, reasons)
        )
        change = update(records).where(records.c.match_id == match.id)
        db.execute(change.values({**kept, records.c.reasons: scrubbed}))


def _erase_versions(db: Connection, erased: list[Version]) -> None:
    """They move to a new bot, because an old name may have another owner's versions too."""
    changes, table = schema.entry_changes, schema.bots
    for bot_id, group in groupby(sorted(erased, key=lambda v: v.bot_id), lambda v: v.bot_id):
        ids = [one.id for one in group]
        name = f"{ERASED_PREFIX}{ids[0]}"
        row = {"name": name, "name_key": name, "current_version_id": ids[-1]}
        new_id = insert_row(db, table, status=Status.WITHDRAWN, **row)
        for number, version_id in enumerate(ids, 1):
            blank = {"label": str(number), "source": Source.ERASED, "bundle": "", "file_name": ""}
            db.execute(
                update(versions).where(versions.c.id == version_id).values(bot_id=new_id, **blank)
            )
        db.execute(delete(changes).where(changes.c.version_id.in_(ids)))
        db.execute(
            update(schema.entries).where(schema.entries.c.version_id.in_(ids)).values(origin="")
        )
        if db.scalar(select(versions.c.id).where(versions.c.bot_id == bot_id).limit(1)) is None:
            db.execute(delete(changes).where(changes.c.bot_id == bot_id))
            db.execute(delete(table).where(table.c.id == bot_id))
    # Files that another team has sent too are that team's.
    digests, chunks = {one.bundle for one in erased}, schema.bundle_chunks
    is_unused = chunks.c.digest.not_in(select(versions.c.bundle))
    db.execute(delete(chunks).where(chunks.c.digest.in_(digests), is_unused))
