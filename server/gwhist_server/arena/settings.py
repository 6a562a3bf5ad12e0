"""What an organiser can set, in settings.toml or with the options of `serve`."""

import os
import re
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from gwhist_server.errors import BadInput
from gwhist_server.model.format import Format, check_range
from gwhist_server.model.limits import MB, Limits
from gwhist_server.text import quoted
from gwhist_server.validation import from_toml

MAX_JOBS = 1_000
MAX_MATCHES = 500_000
DEFAULT_WEB = "127.0.0.1:7421"

_POSTGRES_URL = re.compile(
    r"(?i)postgres(ql)?(\+\w+)?://([^@/?#\[\]]*@)?([\w.%-]*|\[[\da-f:]+\])(:\d{1,5})?(/[^@?#]*)?(\?.*)?",
    re.ASCII,
)
_FILES = ("tls_cert", "tls_key", "cluster_ca", "cluster_cert", "cluster_key")
_RANGES = {
    "jobs": (1, MAX_JOBS),
    "web_games": (0, 1_000),
    "wait_s": (0, 30 * 86_400),
    "grace_ms": (0, 60_000),
    "bots_per_team": (1, 1_000),
    "uploads_per_hour": (1, 100_000),
    "storage_mb": (1, 1_048_576),
    "upload_mb": (1, 4_096),
    "unpacked_mb": (1, 4_096),
    "files": (1, 100_000),
    "startup_s": (1, 3_600),
    "build_s": (1, 86_400),
    "memory_mb": (128, 1_048_576),
    "disk_mb": (1, 1_048_576),
    "processes": (24, 4_096),
}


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
    web_games: int = 8
    tls_cert: Path | None = None
    tls_key: Path | None = None
    insecure: bool = False
    results: Audience = Audience.PUBLIC
    deadline: datetime | date | str | None = None
    jobs: int | None = None
    wait_s: float = 120
    grace_ms: float = 250
    ladder: bool = False
    # For trials, practice and the ladder. A tournament brings its own.
    rules: str = Format.rules
    move_ms: float = Format.move_ms
    bank_s: float = Format.bank_s
    bots_per_team: int = 20
    uploads_per_hour: int = 120
    storage_mb: int = 10_000
    allow_requirements: bool = False
    sandbox_paths: tuple[Path, ...] = ()
    db: str | None = field(default=None, repr=False)
    cluster: str | None = None
    cluster_ca: Path | None = None
    cluster_cert: Path | None = None
    cluster_key: Path | None = None

    def __post_init__(self) -> None:
        for name, (lowest, highest) in _RANGES.items():
            if (value := getattr(self, name)) is not None:
                check_range(name, value, lowest, highest)
        if self.db is not None and not _POSTGRES_URL.fullmatch(self.db.strip()):
            raise BadInput(
                "--db must be like postgresql://USER:PASSWORD@HOST:PORT/NAME, with any @ / ? # [ ] "
                "in the password %-encoded. For SQLite, name a folder with --data"
            )
        try:
            _ = self.format, self.closes_at
        except BadInput as error:  # Format names options, and here they are keys.
            raise BadInput(
                re.sub(
                    r"--(rules|move-ms|bank-s)", lambda key: key[1].replace("-", "_"), str(error)
                )
            ) from None

    @property
    def limits(self) -> Limits:
        return Limits(**{one.name: getattr(self, one.name) for one in fields(Limits)})

    @property
    def format(self) -> Format:
        return Format(self.rules.lower(), move_ms=self.move_ms, bank_s=self.bank_s)

    @property
    def closes_at(self) -> datetime | None:
        """A deadline without an offset is in this machine's time zone."""
        if self.deadline is None:
            return None
        text = str(self.deadline).strip()
        try:
            if ":" in text:
                return datetime.fromisoformat(text.upper()).astimezone()
        except (ValueError, OverflowError):
            pass
        raise BadInput(
            f"the deadline {quoted(text)} must have a date and a time, like 2030-01-31 23:59, "
            "with an offset such as +01:00 unless it is in this machine's time zone"
        )


def load_settings(file: Path, **flags: Any) -> Settings:
    """The file need not exist. A flag that is not None beats it."""
    settings = _read(file) if file.exists() else Settings()
    return replace(settings, **{name: value for name, value in flags.items() if value is not None})


def _read(file: Path) -> Settings:
    if file.stat().st_size > MB:
        raise BadInput(f"{file} is larger than 1 MB, so it is no settings file")
    try:
        settings = from_toml(Settings, file.read_bytes(), str(file))
    except BadInput as error:
        raise BadInput(f"{file}: {error}" if str(file) not in str(error) else str(error)) from None

    def beside(path: Path) -> Path:
        return (file.parent / os.path.expanduser(path)).resolve()

    for path in map(beside, settings.sandbox_paths):
        if not path.exists():
            raise BadInput(f"{file}: sandbox_paths names {path}, which does not exist")
    files: dict[str, Any] = {
        name: beside(path) for name in _FILES if (path := getattr(settings, name))
    }
    return replace(settings, **files, sandbox_paths=tuple(map(beside, settings.sandbox_paths)))
