"""Bots' zip files, in pieces so that none is ever in memory whole."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import IO

from sqlalchemy import Connection, func, insert, select

from gwhist_server.store.schema import bundle_chunks, versions

CHUNK_BYTES = 2**19


def exists(db: Connection, digest: str) -> bool:
    query = select(bundle_chunks.c.position).where(bundle_chunks.c.digest == digest)
    return db.scalar(query.limit(1)) is not None


def save(db: Connection, digest: str, archive: IO[bytes]) -> None:
    if not exists(db, digest):
        for position, data in enumerate(iter(partial(archive.read, CHUNK_BYTES), b"")):
            db.execute(
                insert(bundle_chunks), {"digest": digest, "position": position, "data": data}
            )


def bytes_of_team(db: Connection, team_id: int) -> int:
    digests = select(versions.c.bundle).where(versions.c.team_id == team_id)
    query = select(func.sum(func.length(bundle_chunks.c.data)))
    return db.scalar(query.where(bundle_chunks.c.digest.in_(digests))) or 0


def chunk(db: Connection, digest: str, position: int) -> bytes | None:
    """None after the last."""
    query = select(bundle_chunks.c.data).where(bundle_chunks.c.digest == digest)
    data: bytes | None = db.scalar(query.where(bundle_chunks.c.position == position))
    return data


def chunks(db: Connection, digest: str) -> Iterator[bytes]:
    for position in count():
        if (data := chunk(db, digest, position)) is None:
            return
        yield data
