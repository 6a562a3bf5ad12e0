"""Bots' zip files, in pieces so that none is ever in memory whole."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import IO

from sqlalchemy import Connection, func, insert, select

from gwhist_server.model.limits import CHUNK_BYTES
from gwhist_server.store.database import Database
from gwhist_server.store.schema import bots, bundle_chunks, versions


def exists(db: Connection, digest: str) -> bool:
    query = select(bundle_chunks.c.position).where(bundle_chunks.c.digest == digest)
    return db.scalar(query.limit(1)) is not None


def save(db: Connection, digest: str, archive: IO[bytes]) -> None:
    if not exists(db, digest):
        archive.seek(0)
        for position, data in enumerate(iter(partial(archive.read, CHUNK_BYTES), b"")):
            db.execute(
                insert(bundle_chunks), {"digest": digest, "position": position, "data": data}
            )


def bytes_of_team(db: Connection, team_id: int) -> int:
    digests = select(versions.c.bundle).join(bots).where(bots.c.team_id == team_id)
    query = select(func.sum(func.length(bundle_chunks.c.data)))
    return db.scalar(query.where(bundle_chunks.c.digest.in_(digests))) or 0


def chunks(database: Database, digest: str) -> Iterator[bytes]:
    """Each in a transaction of its own, so that a slow reader holds none open."""
    query = select(bundle_chunks.c.data).where(bundle_chunks.c.digest == digest)
    for position in count():
        with database.read() as db:
            data = db.scalar(query.where(bundle_chunks.c.position == position))
        if data is None:
            return
        yield data
