"""The data folder's layout. This module is light, so that a client can look inside a folder."""

import json
import os
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from gwhist_server.model.errors import ArenaError

_LOCK_WAIT_S = 0.5
_ANOTHER = "choose another folder with {data}"


class Endpoint(NamedTuple):
    """How whoever can read the folder reaches the `serve` that runs there, as the organiser."""

    address: str
    token: str
    database: str = ""


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "gwhist.db"
        self.database_note = path / "database.txt"
        """Names the PostgreSQL database that this folder goes with."""
        self.cache = path / "cache"
        self.inbox = path / "inbox"
        self.wheels = path / "wheels"
        self.settings = path / "settings.toml"
        self.overrides = path / "overrides.json"
        """For backups: where the settings of the last `serve` differed from those."""
        self.restored = path / "restored.txt"
        """In a backup, until it is first served."""
        self.play_lock = path / "play.lock"
        self.serve_lock = path / "serve.lock"
        """Held by `serve` from before it can answer, so that commands know to wait for it."""
        self.endpoint_file = path / "serve.json"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            problem = "is a file" if self.path.is_file() else f"cannot be made ({error.strerror})"
            raise ArenaError(f"the data folder {self.path} {problem}", _ANOTHER) from None
        if not os.access(self.path, os.W_OK | os.X_OK):
            raise ArenaError(f"the data folder {self.path} is not writable", _ANOTHER)

    def claim(self, file: Path) -> AbstractContextManager[object]:
        """Takes one of its locks, until the result is left."""
        try:
            return FileLock(file, thread_local=False).acquire(_LOCK_WAIT_S)
        except TimeoutError:
            problem = f"another gwhist is already playing matches for {self.path}"
            raise ArenaError(problem, f"wait for it, stop it, or {_ANOTHER}") from None

    def endpoint(self) -> Endpoint | None:
        """It may be stale: a `serve` that is killed leaves it behind."""
        with suppress(OSError, ValueError):
            return Endpoint(**json.loads(self.endpoint_file.read_bytes()))
        return None


def is_locked(file: Path) -> bool:
    """It holds the lock for a moment, so whoever wants it must be willing to wait."""
    if not file.exists():
        return False
    with suppress(TimeoutError), FileLock(file, timeout=0):
        return False
    return True


def login_file() -> Path:
    """Where a command keeps this user's token."""
    base = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA")
    return Path(base or os.path.expanduser("~/.config")) / "gwhist" / "login.json"
