"""The default database: one file in the data folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from gwhist_server.concurrency.locks import lock
from gwhist_server.model.errors import DISK_FULL, DatabaseDamaged, Outage
from gwhist_server.store import sqlite_file
from gwhist_server.store.database import Database, create_tables

_BUSY_S = 30


class SQLite(Database):
    def __init__(self, file: Path) -> None:
        engine = create_engine(
            URL.create("sqlite", database=str(file)),
            connect_args={"timeout": _BUSY_S, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(engine, "connect", _tune)
        super().__init__(engine, str(file))
        self._file = file
        self._damage: DatabaseDamaged | None = None
        self._is_size_checked = False

    def upgrade(self) -> None:
        if not self._file.exists():
            self._create()
        self._check_file()
        super().upgrade()

    def examine(self) -> None:
        self._check_file()
        with self._file_errors():
            sqlite_file.check_pages(self._file)

    def _check_size(self) -> None:
        # Only before the first connection: closing the file drops all of this process's locks on
        # it, and the next process to close the database would delete the log that is in use.
        if not self._is_size_checked:
            with self._file_errors():
                sqlite_file.check_size(self._file)
            self._is_size_checked = True

    def _check_file(self) -> None:
        self._check_size()
        with self.read() as db:
            if not self._revision(db):
                raise DatabaseDamaged(self.label, "it has none of gwhist's tables")

    def _create(self) -> None:
        """Under another name, so that a file without tables always means damage."""
        draft = self._file.with_suffix(".new")
        with lock(self._file.with_name("upgrade.lock")):
            if not self._file.exists():
                draft.unlink(missing_ok=True)
                with closing(SQLite(draft)) as new, new.write() as db:
                    create_tables(db)
                with self._file_errors():
                    sqlite_file.use_wal(draft)
                draft.replace(self._file)

    def claim(self) -> None:
        """The lock on the data folder covers the file in it."""

    def is_claimed(self) -> bool:
        return False

    def check(self) -> None:
        if self._damage:
            raise self._damage

    def copy_to(self, file: Path) -> None:
        self._check_size()
        with self._file_errors():
            sqlite_file.copy(self._file, file)

    def compact(self) -> None:
        with self._one_writer, self._explaining(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise Outage("the database is busy", f"a reader holds {self.label} open")

    @contextmanager
    def _file_errors(self) -> Iterator[None]:
        """Explains errors from sqlite3 itself as those through SQLAlchemy are."""
        with self._explaining():
            try:
                yield
            except sqlite3.Error as error:
                raise DBAPIError(None, None, error) from error

    def _outage(self, error: DBAPIError, cause: str) -> Outage | None:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            self._damage = DatabaseDamaged(self.label, cause)
            return self._damage
        return Outage(DISK_FULL, f"{self.label}: {cause}") if code == sqlite3.SQLITE_FULL else None

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        self.check()
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection


def _tune(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys=ON")
    # In WAL mode this survives any crash of the process; a power cut may undo the last commits.
    connection.execute("PRAGMA synchronous=NORMAL")
