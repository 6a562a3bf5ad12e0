"""Lets one process at a time play matches for a data folder and its database."""

import threading
from contextlib import ExitStack

from gwhist_server.arena.folder import DataFolder, is_locked
from gwhist_server.files.saving import write_private
from gwhist_server.store.database import Database
from gwhist_server.store.postgres import Postgres


class PlayLock:
    def __init__(self, folder: DataFolder, database: Database) -> None:
        self._folder, self._database = folder, database
        self._file: ExitStack | None = None
        self._claiming = threading.Lock()

    def claim(self) -> None:
        """Until the arena closes."""
        with self._claiming, ExitStack() as stack:
            if not self._file:
                stack.enter_context(self._folder.claim(self._folder.play_lock))
                self._database.claim()
                if isinstance(self._database, Postgres):
                    write_private(self._folder.database_note, self._database.label)
                self._file = stack.pop_all()

    def is_held_elsewhere(self) -> bool:
        return not self._file and (is_locked(self._folder.play_lock) or self._database.is_claimed())

    def close(self) -> None:
        if self._file:
            self._file.close()
