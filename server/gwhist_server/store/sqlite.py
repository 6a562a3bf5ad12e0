"""The default database: one file in the data folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event

from gwhist_server.store.database import Database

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

    def claim(self) -> None:
        """The lock on the data folder covers the file in it."""

    def check(self) -> None:
        """A file's failure shows when it is written."""

    def copy_to(self, file: Path) -> None:
        with self._explaining(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(file),))
        # Otherwise a restored arena's readers would hold up its writer.
        with closing(sqlite3.connect(file)) as copy:
            copy.execute("PRAGMA journal_mode=WAL")

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _upgrading(self) -> Iterator[Connection]:
        from filelock import FileLock  # Most commands never get here.

        # Changing the journal mode does not wait for another process, as writes do.
        with FileLock(self._file.with_name("upgrade.lock")):
            with self._explaining(), self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            with self.write() as connection:
                yield connection


def _tune(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys=ON")
    # In WAL mode this survives any crash of the process; a power cut may undo the last commits.
    connection.execute("PRAGMA synchronous=NORMAL")
