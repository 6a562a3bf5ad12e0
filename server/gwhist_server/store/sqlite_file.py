"""Checks and copies a SQLite file as a whole, and never changes it."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from gwhist_server.model.errors import DatabaseDamaged

_HEADER_BYTES = 100


def check_size(file: Path) -> None:
    """Finds the truncations that SQLite itself would miss on opening the file."""
    # In this order, because another process may be moving pages from the log into the file.
    with file.open("rb") as opened:
        header = opened.read(_HEADER_BYTES)
    has_log = False
    with suppress(FileNotFoundError):
        has_log = Path(f"{file}-wal").stat().st_size > 0
    if len(header) < _HEADER_BYTES:
        raise DatabaseDamaged(str(file), "it has been cut short" if header else "it is empty")
    if file.stat().st_size < int.from_bytes(header[16:18]) * int.from_bytes(header[28:32]):
        if not has_log:
            raise DatabaseDamaged(str(file), "it is shorter than its header says")
        check_pages(file)  # The pages that it lacks may be in the write-ahead log.


def check_pages(file: Path) -> None:
    """Reads all of it. Read-only, or closing it would copy the write-ahead log into it."""
    with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as db:
        (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise DatabaseDamaged(str(file), verdict.rpartition("\n")[2])


def copy(file: Path, target: Path) -> None:
    try:
        _vacuum_into(file, target, "NORMAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_IOERR:
            raise
        # The disk may have no room for the index that connections share. One alone needs none.
        target.unlink(missing_ok=True)
        _vacuum_into(file, target, "EXCLUSIVE")
    use_wal(target)


def _vacuum_into(file: Path, target: Path, locking: str) -> None:
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.execute(f"PRAGMA locking_mode={locking}")
        db.execute("VACUUM INTO ?", (str(target),))


def use_wal(file: Path) -> None:
    """So that readers hold up no writer."""
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA journal_mode=WAL")
