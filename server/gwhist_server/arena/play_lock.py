"""Lets one process at a time play matches for a data folder and its database."""

from contextlib import ExitStack

from gwhist_server.arena.folder import DataFolder, write_private
from gwhist_server.concurrency.locks import is_locked
from gwhist_server.store.database import Database
from gwhist_server.store.postgres import Postgres


class PlayLock:
    def __init__(self, folder: DataFolder, database: Database) -> None:
        self._folder, self._database = folder, database
        self._file: ExitStack | None = None

    def claim(self) -> None:
        """Until the arena closes."""
        if self._file:
            return
        with self._folder.claim(self._folder.play_lock) as held:
            self._database.claim()
            if isinstance(self._database, Postgres):
                write_private(self._folder.database_note, self._database.label)
            self._file = held.pop_all()

    def is_held_elsewhere(self) -> bool:
        return not self._file and (is_locked(self._folder.play_lock) or self._database.is_claimed())

    def close(self) -> None:
        if self._file:
            self._file.close()
