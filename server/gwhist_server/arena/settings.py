"""What an organiser can set, in settings.toml or with the options of `serve`."""

import json
import logging
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from annotated_types import Interval

from gwhist._rules import RULES
from gwhist_server.files.validation import from_toml, validated
from gwhist_server.model.errors import BadInput
from gwhist_server.model.format import MAX_BANK_S, MAX_MOVE_MS, Format
from gwhist_server.model.limits import MAX_JOBS, MB, Limits
from gwhist_server.model.times import parse_time

DEFAULT_WEB = "127.0.0.1:7421"

_POSTGRES_URL = re.compile(
    r"(?i)postgres(ql)?(\+\w+)?://([^@/?#\[\]]*@)?([\w.%-]*|\[[\da-f:]+\])(:\d{1,5})?(/[^@?#]*)?(\?.*)?",
    re.ASCII,
)
_LIVE_KEYS = "deadline", "results", "ladder", "join_code"
_SETTLE_S = 1
_FILES = ("tls_cert", "tls_key", "cluster_ca", "cluster_cert", "cluster_key")

log = logging.getLogger(__name__)


class Audience(StrEnum):
    PUBLIC = "public"
    TEAMS = "teams"
    ORGANISER = "organiser"

    @classmethod
    def _missing_(cls, value: object) -> "Audience | None":
        return cls.__members__.get(str(value).upper())


@dataclass(frozen=True)
class Settings(Limits):
    listen: str = "127.0.0.1:7420"
    web: str | None = None
    """An address, or `off`."""
    web_games: Annotated[int, Interval(ge=0, le=1_000)] = 8
    tls_cert: Path | None = None
    tls_key: Path | None = None
    insecure: bool = False
    results: Audience = Audience.PUBLIC
    deadline: datetime | date | str | None = None
    jobs: Annotated[int | None, Interval(ge=1, le=MAX_JOBS)] = None
    wait_s: Annotated[float, Interval(ge=0, le=30 * 86_400)] = 120
    grace_ms: Annotated[float, Interval(ge=0, le=60_000)] = 250
    ladder: bool = False
    luck: bool = True
    join_code: str = field(default="", repr=False)
    joins_per_hour: Annotated[int, Interval(ge=1, le=10_000)] = 200
    hide_built_ins: bool | None = None
    """By default, from teams' versions that are accepted from now on."""
    # For trials, practice and the ladder. A tournament brings its own.
    rules: str = Format.rules
    move_ms: Annotated[float, Interval(ge=0, le=MAX_MOVE_MS)] = Format.move_ms
    bank_s: Annotated[float, Interval(ge=0, le=MAX_BANK_S)] = Format.bank_s
    bots_per_team: Annotated[int, Interval(ge=1, le=1_000)] = 20
    uploads_per_hour: Annotated[int, Interval(ge=1, le=100_000)] = 120
    storage_mb: Annotated[int, Interval(ge=1, le=1_048_576)] = 10_000
    allow_requirements: bool = False
    sandbox_paths: tuple[Path, ...] = ()
    db: str | None = field(default=None, repr=False)
    cluster: str | None = None
    cluster_ca: Path | None = None
    cluster_cert: Path | None = None
    cluster_key: Path | None = None

    def __post_init__(self) -> None:
        if self.db is not None and not _POSTGRES_URL.fullmatch(self.db.strip()):
            raise BadInput(
                "must be like postgresql://USER:PASSWORD@HOST:PORT/NAME, with any @ / ? # [ ] in "
                "the password %-encoded",
                "for SQLite, name a folder with {data}",
                field="db",
            )
        if self.rules.lower() not in RULES:
            raise BadInput(f"rules must be {' or '.join(RULES)}")
        if not self.move_ms and not self.bank_s:
            raise BadInput("move_ms and bank_s cannot both be 0: no bot could play a card")
        self.deadline_with("")

    @property
    def limits(self) -> Limits:
        return Limits(**{key.name: getattr(self, key.name) for key in fields(Limits)})

    @property
    def format(self) -> Format:
        return Format(self.rules.lower(), move_ms=self.move_ms, bank_s=self.bank_s)

    def deadline_with(self, extension: str) -> datetime | None:
        """An extension never leaves a team with less time than the others."""
        times = [] if self.deadline is None else [str(self.deadline), *filter(None, [extension])]
        return max((parse_time(written, "deadline") for written in times), default=None)


def load_settings(file: Path, **flags: Any) -> Settings:
    """The file need not exist. A flag that is not None beats it."""
    settings = _read(file) if file.exists() else Settings()
    given = {name: value for name, value in flags.items() if value is not None}
    if given.keys() <= {"db"}:  # It has no range to check, so pydantic need not be imported.
        return replace(settings, **given)
    return validated(Settings, vars(settings) | given)


def _read(file: Path) -> Settings:
    if file.stat().st_size > MB:
        raise BadInput(f"{file} is larger than 1 MB, so it is no settings file")
    settings = from_toml(Settings, file.read_bytes(), str(file))

    def beside(path: Path) -> Path:
        return (file.parent / os.path.expanduser(path)).resolve()

    for path in map(beside, settings.sandbox_paths):
        if not path.exists():
            raise BadInput(f"{file}: sandbox_paths names {path}, which does not exist")
    files: dict[str, Any] = {
        name: beside(path) for name in _FILES if (path := getattr(settings, name))
    }
    return replace(settings, **files, sandbox_paths=tuple(map(beside, settings.sandbox_paths)))


def differences(settings: Settings, base: Settings) -> dict[str, Any]:
    """The keys that a file would set over `base`, in a form that means the same anywhere."""
    keys = [k for k, new in vars(settings).items() if new not in (None, getattr(base, k))]
    values = vars(settings) | {"deadline": str(settings.deadline_with(""))}
    return dict(json.loads(json.dumps({k: values[k] for k in keys}, default=os.path.abspath)))


class LiveSettings:
    """A few keys follow their file as it is edited, even over an option of `serve`."""

    def __init__(self, settings: Settings, file: Path | None) -> None:
        self.current, self._file, self._lock = settings, file, threading.Lock()
        self.on_change: Callable[[Settings], None] = lambda _: None
        self._stamp = self._read_stamp()
        self._written = load_settings(file) if file else settings

    def refresh(self) -> Settings:
        with self._lock:
            stamp = self._read_stamp()
            # An editor may empty or remove the file for a moment, which must not open the results.
            is_whole = stamp and (stamp[1] or time.time() - stamp[0] > _SETTLE_S)
            if self._file and is_whole and stamp != self._stamp:
                self._stamp = stamp
                self._reload(self._file)
            return self.current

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
        live = {key: new for key, new in changed.items() if key in _LIVE_KEYS}
        self.current, self._written = replace(self.current, **live), written
        for key in changed:
            log.info("The setting %s %s", key, "has changed" if key in live else "needs a restart")
        with suppress(OSError):
            self.on_change(self.current)
