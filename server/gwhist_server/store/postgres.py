"""A database on a PostgreSQL server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, create_engine, event, exists, func, make_url, select, text
from sqlalchemy.exc import DBAPIError

from gwhist_server.model.errors import DISK_FULL, ArenaError, Outage
from gwhist_server.model.text import database_label
from gwhist_server.store.database import Database, copy_rows
from gwhist_server.store.schema import metadata
from gwhist_server.store.sqlite import SQLite

# Advisory locks belong to a whole database, and each of its schemas can hold an arena.
_WRITE_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('gwhist'), hashtext(current_schema()))")
_CLAIM = text("SELECT pg_try_advisory_lock(hashtext('gwhist play'), hashtext(current_schema()))")
_CLAIMED = text(
    "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database "
    "WHERE locktype = 'advisory' AND datname = current_database() "
    "AND classid = hashtext('gwhist play')::oid AND objid = hashtext(current_schema())::oid"
)
_DISK_FULL, _NO_PRIVILEGE = "53100", "42501"
# So that each end notices within half a minute that the other has vanished.
_CLIENT_DEFAULTS = {
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
    "application_name": "gwhist",
    "client_encoding": "utf8",
}
_SESSION_SETTINGS = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; "
    "SET lock_timeout = '30s'"
)


class Postgres(Database):
    def __init__(self, url: str) -> None:
        given = make_url(url.strip())
        try:
            engine = create_engine(
                given.set(
                    drivername="postgresql+psycopg", query=_CLIENT_DEFAULTS | {**given.query}
                ),
                max_overflow=-1,
                pool_pre_ping=True,
                hide_parameters=True,
            )
        except ImportError:
            raise ArenaError(
                "PostgreSQL needs the extra `postgres`: in gwhist's folder, run "
                "`pip install '.[postgres]'`"
            ) from None
        event.listen(engine, "connect", _tune)
        super().__init__(engine, database_label(url))
        self._is_claimed = False
        self._holder: Connection | None = None
        """Holds the claim and does all the writing, so nothing is written without the claim."""

    def close(self) -> None:
        self._release_claim()
        super().close()

    def upgrade(self) -> None:
        with self.read() as db:
            if db.scalar(text("SHOW server_encoding")) not in ("UTF8", "SQL_ASCII"):
                raise ArenaError(f"{self.label} cannot hold all text: create it with -E UTF8")
        super().upgrade()

    def claim(self) -> None:
        with self._one_writer, self._explaining():
            if not (self._holder or self._take_claim()):
                raise ArenaError(
                    f"another gwhist is already playing matches for {self.label}: wait for it, "
                    "stop it, or use another database"
                )
            self._is_claimed = True

    def is_claimed(self) -> bool:
        with self.read() as db:
            return bool(db.scalar(_CLAIMED))

    def check(self) -> None:
        with self.write():
            pass

    def copy_to(self, file: Path) -> None:
        self.upgrade()
        with closing(SQLite(file)) as copy:
            copy.upgrade()
            with self.read() as source, copy.write() as destination:
                copy_rows(source, destination)

    def restore(self, backup: Database) -> None:
        """In one transaction, into a database that holds no arena yet."""
        self.upgrade()
        self.claim()
        with backup.read() as source, self.write() as destination:
            tables = metadata.sorted_tables
            if any(destination.scalar(select(exists(table.select()))) for table in tables):
                raise ArenaError(f"{self.label} holds an arena already: name an empty database")
            copy_rows(source, destination)
            for table in (table for table in tables if "id" in table.c):
                sequence = func.pg_get_serial_sequence(table.name, "id")
                destination.execute(select(func.setval(sequence, func.max(table.c.id))))

    def compact(self) -> None:
        """The server's own vacuum reuses the space."""

    def _outage(self, error: DBAPIError, cause: str) -> Outage | None:
        code = getattr(error.orig, "sqlstate", None)
        if code == _NO_PRIVILEGE:
            remedy = "make this user the database's owner"
            return Outage("the database cannot be used", f"{self.label}: {cause}: {remedy}")
        return Outage(DISK_FULL, f"{self.label}: {cause}") if code == _DISK_FULL else None

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._engine.connect() as connection:
            yield connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def _writing(self, *, migrating: bool) -> Iterator[Connection]:
        if not self._is_claimed:
            with self._engine.connect() as connection:
                connection.execute(_WRITE_LOCK)
                yield connection
            return
        holder = self._holder or self._take_claim()
        if holder is None:
            raise Outage("the database is in use by another arena", f"{self.label}: stop one")
        try:
            holder.execute(_WRITE_LOCK)
            yield holder
        finally:
            # SQLAlchemy would connect again by itself, without the claim.
            try:
                holder.rollback()
            finally:
                if holder.invalidated:
                    self._release_claim()

    def _take_claim(self) -> Connection | None:
        connection = self._engine.connect()
        connection.detach()  # Closing it must end the session, and with that the lock.
        try:
            if connection.scalar(_CLAIM):
                connection.commit()
                self._holder = connection
        finally:
            if self._holder is not connection:
                connection.close()
        return self._holder

    def _release_claim(self) -> None:
        holder, self._holder = self._holder, None
        if holder:
            with suppress(DBAPIError):
                holder.close()


def _tune(connection: Any, _record: object) -> None:
    connection.execute(_SESSION_SETTINGS)
    connection.commit()
