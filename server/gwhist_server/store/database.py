"""What the arena needs of a database: transactions, and a schema that is up to date."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from sqlalchemy import Connection, Engine, Executable, Table, insert, inspect, select, text, update
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError

from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.model.errors import ArenaError, BadInput, Outage
from gwhist_server.model.text import one_line
from gwhist_server.store.schema import metadata

_MIGRATIONS = Path(__file__).with_name("migrations") / "versions"
REVISIONS = sorted(
    (file.name.partition("_")[0] for file in _MIGRATIONS.glob("v*.py")), key=lambda v: int(v[1:])
)
"""Oldest first. From the files' names, so that a current database needs no Alembic."""
_ROWS_AT_ONCE = 64

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")


def rows_as(shape: Callable[..., _Result], db: Connection, query: Executable) -> list[_Result]:
    return [shape(**row) for row in db.execute(query).mappings()]


def update_row(db: Connection, table: Table, row_id: int, /, **values: object) -> None:
    db.execute(update(table).where(table.c.id == row_id).values(values))


def insert_row(db: Connection, table: Table, /, **row: object) -> int:
    """Returns the new id. RETURNING would need SQLite 3.35, and RHEL 9 has 3.34."""
    key = db.execute(insert(table), row).inserted_primary_key
    assert key is not None
    return int(key[0])


class Database(ABC):
    def __init__(self, engine: Engine, label: str) -> None:
        self.label = label
        self._engine = engine
        self._one_writer = threading.Lock()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which holds up no writer."""
        with self._explaining(), self._reading() as connection:
            yield connection

    @contextmanager
    def write(self, *, migrating: bool = False) -> Iterator[Connection]:
        """Writers take turns, so what one has read stays true, and ids are committed in order."""
        with self._one_writer, self._explaining(), self._writing(migrating=migrating) as connection:
            yield connection
            connection.commit()

    async def run(
        self,
        function: Callable[[Connection, *_Arguments], _Result],
        *arguments: *_Arguments,
        write: bool = False,
    ) -> _Result:
        """One transaction on a thread, which is how the event loop uses the database.

        If it is cancelled it still waits, so that nothing is stored behind its canceller's back.
        """

        def transaction() -> _Result:
            with self.write() if write else self.read() as db:
                return function(db, *arguments)

        return await finish_in_thread(transaction)

    @abstractmethod
    def claim(self) -> None:
        """Become the one arena that plays matches for this database, until it is closed."""

    @abstractmethod
    def is_claimed(self) -> bool:
        """By any arena, as far as the database knows."""

    @abstractmethod
    def check(self) -> None:
        """Raises Outage if it is out of reach, or if the claim on it has been lost."""

    def examine(self) -> None:
        """A thorough `check`, which changes nothing."""
        self.check()

    @abstractmethod
    def copy_to(self, file: Path) -> None:
        """A consistent copy as a SQLite file, made while others go on writing."""

    @abstractmethod
    def compact(self) -> None:
        """Overwrites what has been deleted, as far as that is the arena's to do."""

    @abstractmethod
    def _reading(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _writing(self, *, migrating: bool) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _outage(self, error: DBAPIError, cause: str) -> Outage | None:
        """For a failure that this kind of database has a code for."""

    def upgrade(self) -> None:
        with self.read() as db:
            if self._revision(db) == REVISIONS[-1]:
                return
        with self.write(migrating=True) as db:
            if self._revision(db):
                migrate(db)
            else:
                create_tables(db)

    def _revision(self, db: Connection) -> str | None:
        if not inspect(db).has_table("alembic_version"):
            return None
        found: str | None = db.scalar(text("SELECT version_num FROM alembic_version"))
        if found is not None and found not in REVISIONS:
            raise ArenaError(
                f"{self.label} was written by a newer gwhist, or by another program, and has been "
                "left untouched: upgrade gwhist, or choose another place for the data"
            )
        return found

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DataError as error:
            raise BadInput(f"that cannot be stored: {one_line(str(error.orig))}") from error
        except DBAPIError as error:
            cause = one_line(str(error.orig).partition("\n")[0])
            other = Outage("the database cannot be used", f"{self.label}: {cause}")
            raise self._outage(error, cause) or other from error


def copy_rows(source: Connection, destination: Connection) -> None:
    for table in metadata.sorted_tables:
        query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
        for rows in source.execute(query).mappings().partitions():
            destination.execute(insert(table), list(map(dict, rows)))


def migrate(db: Connection) -> None:
    # Imported late, as it would be 18% of a first command.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", f"{__package__}:migrations")
    command.upgrade(config, "head")


def create_tables(db: Connection) -> None:
    """What `migrate` would make of an empty database. It spares a first command that 18%."""
    metadata.create_all(db, checkfirst=False)
    db.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)"))
    db.execute(text("INSERT INTO alembic_version VALUES (:head)"), {"head": REVISIONS[-1]})
