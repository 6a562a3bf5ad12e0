"""The settings of a running arena. A few of them follow their file as it is edited."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gwhist_server.arena.settings import Settings, load_settings
from gwhist_server.model.errors import BadInput

LIVE_KEYS = "deadline", "results", "ladder", "join_code"
_SETTLE_S = 1

log = logging.getLogger(__name__)


class LiveSettings:
    """A key that changes in the file takes its new value, even over an option of `serve`."""

    def __init__(self, settings: Settings, file: Path | None) -> None:
        self._settings, self._file, self._lock = settings, file, threading.Lock()
        self._stamp = self._read_stamp()
        self._written = load_settings(file) if file else settings

    @property
    def current(self) -> Settings:
        with self._lock:
            stamp = self._read_stamp()
            # An editor may empty or remove the file for a moment, which must not open the results.
            is_whole = stamp and (stamp[1] or time.time() - stamp[0] > _SETTLE_S)
            if self._file and is_whole and stamp != self._stamp:
                self._stamp = stamp
                self._reload(self._file)
            return self._settings

    def _read_stamp(self) -> tuple[float, int] | None:
        with suppress(OSError):
            return ((found := self._file.stat()).st_mtime, found.st_size) if self._file else None
        return None

    def _reload(self, file: Path) -> None:
        try:
            written = load_settings(file)
        except (BadInput, OSError) as error:
            log.warning("The settings stay as they were: %s", error)
            return
        changed = {k: new for k, new in vars(written).items() if new != getattr(self._written, k)}
        live = {key: new for key, new in changed.items() if key in LIVE_KEYS}
        self._settings, self._written = replace(self._settings, **live), written
        for key in changed:
            log.info("The setting %s %s", key, "has changed" if key in live else "needs a restart")
