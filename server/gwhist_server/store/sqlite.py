"""The default database: one file in the data folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine
from sqlalchemy.exc import DBAPIError

from gwhist_server.model.errors import DISK_FULL, DatabaseDamaged, Outage
from gwhist_server.store.database import Database, create_tables

_BUSY_S = 30
_SMALLEST_PAGE = 4096


class SQLite(Database):
    def __init__(self, file: Path) -> None:
        engine = create_engine(
            URL.create("sqlite", database=str(file)),
            connect_args={"timeout": _BUSY_S, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )
        super().__init__(engine, str(file))
        self._file = file
        self._damage: DatabaseDamaged | None = None

    def upgrade(self) -> None:
        if not self._file.exists():
            self._create()
        self._check_opens()
        super().upgrade()

    def examine(self) -> None:
        self._check_opens()
        with self.read() as db:
            if (verdict := db.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()) != "ok":
                raise self._damaged(verdict.rpartition("\n")[2])

    def _check_opens(self) -> None:
        # SQLite would take an empty file for a new database, and pad out half a page.
        if not (size := self._file.stat().st_size) or size % _SMALLEST_PAGE:
            raise self._damaged("it has been cut short")
        with self.read() as db:
            if not self._revision(db):
                raise self._damaged("it has none of gwhist's tables")

    def _create(self) -> None:
        """Under another name, so that a file without tables always means damage."""
        draft = self._file.with_suffix(".new")
        with FileLock(self._file.with_name("upgrade.lock")):
            if not self._file.exists():
                draft.unlink(missing_ok=True)
                with closing(SQLite(draft)) as new:
                    with new.write() as db:
                        create_tables(db)
                    new._run("PRAGMA journal_mode=WAL")  # So that readers hold up no writer.
                draft.replace(self._file)

    def claim(self) -> None:
        """The lock on the data folder covers the file in it."""

    def is_claimed(self) -> bool:
        return False

    def check(self) -> None:
        if self._damage:
            raise self._damage

    def copy_to(self, file: Path) -> None:
        try:
            self._check_opens()
            self._run("VACUUM INTO ?", str(file))
        except Outage as outage:
            if isinstance(outage, DatabaseDamaged):
                raise
            # The disk may have no room for the index that connections share. One alone needs none.
            self.close()
            file.unlink(missing_ok=True)
            with closing(SQLite(self._file)) as alone:
                alone._run("PRAGMA locking_mode=EXCLUSIVE")
                alone._run("VACUUM INTO ?", str(file))
        with closing(SQLite(file)) as copy:
            copy._run("PRAGMA journal_mode=WAL")

    def compact(self) -> None:
        with self._one_writer:
            self._run("VACUUM")
            if self._run("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise Outage("the database is busy", f"a reader holds {self.label} open")

    def _run(self, statement: str, *parameters: object) -> object:
        """Outside any transaction."""
        with self._explaining(), self._engine.connect() as connection:
            result = connection.exec_driver_sql(statement, parameters)
            return result.scalar() if result.returns_rows else None

    def _damaged(self, cause: str) -> DatabaseDamaged:
        detail = f"{self.label} has been left untouched ({cause})"
        remedy = "restore a backup, or choose another folder with {data}"
        self._damage = DatabaseDamaged("the database is damaged", detail, remedy)
        return self._damage

    def _outage(self, error: DBAPIError, cause: str) -> Outage | None:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return self._damaged(cause)
        return Outage(DISK_FULL, f"{self.label}: {cause}") if code == sqlite3.SQLITE_FULL else None

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def _writing(self, *, migrating: bool = False) -> Iterator[Connection]:
        self.check()
        with self._engine.connect() as connection:
            # A migration changes a table by dropping it and making it again.
            connection.exec_driver_sql(f"PRAGMA foreign_keys={'OFF' if migrating else 'ON'}")
            # In WAL mode this survives any crash of the process. A power cut may undo a commit.
            connection.exec_driver_sql("PRAGMA synchronous=NORMAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
