"""The data folder's layout. This module is light, so that a client can look inside a folder."""

import json
import os
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

from gwhist_server.concurrency.locks import lock
from gwhist_server.model.errors import ArenaError

_LOCK_WAIT_S = 0.5


@dataclass(frozen=True)
class Endpoint:
    """How whoever can read the folder reaches the `serve` that runs there, as the organiser."""

    address: str
    token: str
    database: str = ""


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "gwhist.db"

    @property
    def database_note(self) -> Path:
        """Names the PostgreSQL database that this folder goes with."""
        return self.path / "database.txt"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @property
    def settings(self) -> Path:
        return self.path / "settings.toml"

    @property
    def play_lock(self) -> Path:
        return self.path / "play.lock"

    @property
    def serve_lock(self) -> Path:
        """Held by `serve` from before it can answer, so that commands know to wait for it."""
        return self.path / "serve.lock"

    @property
    def inbox(self) -> Path:
        return self.path / "inbox"

    @property
    def endpoint_file(self) -> Path:
        return self.path / "serve.json"

    def create(self) -> None:
        remedy = "choose another folder with --data"
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except FileExistsError:
            raise ArenaError(f"the data folder {self.path} is a file: {remedy}") from None
        except OSError as error:
            raise ArenaError(
                f"the data folder {self.path} cannot be made ({error.strerror}): {remedy}"
            ) from None
        if not os.access(self.path, os.W_OK | os.X_OK):
            raise ArenaError(f"the data folder {self.path} is not writable: {remedy}")

    def claim(self, file: Path) -> ExitStack:
        """Takes one of its locks, until the result is closed."""
        stack = ExitStack()
        try:
            stack.enter_context(lock(file, _LOCK_WAIT_S))
        except TimeoutError:
            raise ArenaError(
                f"another gwhist is already playing matches for {self.path}: wait for it, "
                "stop it, or choose another folder with --data"
            ) from None
        return stack

    def endpoint(self) -> Endpoint | None:
        """It may be stale: a `serve` that is killed leaves it behind."""
        try:
            written = json.loads(self.endpoint_file.read_bytes())
        except (OSError, ValueError):
            return None
        return Endpoint(written["address"], written["token"], written["database"])

    def publish(self, endpoint: Endpoint) -> None:
        write_private(self.endpoint_file, json.dumps(asdict(endpoint)))


def login_file() -> Path:
    """Where `gwhist login` keeps this user's token."""
    base = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA")
    return Path(base or os.path.expanduser("~/.config")) / "gwhist" / "login.json"


def write_private(file: Path, text: str) -> None:
    """Replace a file in one step with one that only its owner can read."""
    draft = file.with_suffix(".new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)
