"""Bots, their versions, and the names that they are shown under."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from gwhist_bots import BUILT_INS

LABEL_LENGTH = 12
"""A hosted version's label is this much of its digest."""


class Kind(StrEnum):
    """In the order of their claim to a name."""

    BUILT_IN = "built_in"
    ENTRANT = "entrant"
    PATH = "path"


class Status(StrEnum):
    GUEST = "guest"
    """It is rated, but not entered in later tournaments."""
    ENTRANT = "entrant"
    WITHDRAWN = "withdrawn"


class Source(StrEnum):
    BUILT_IN = "built_in"
    PATH = "path"
    SUBMITTED = "submitted"
    REMOTE = "remote"
    ERASED = "erased"
    """Its team was purged. Only its results remain."""


@dataclass(frozen=True)
class Bot:
    """Its kind, owner and name never change, but a purge erases the name."""

    id: int
    kind: str
    name: str
    team_id: int | None
    """None for the organiser's."""
    team: str
    team_removed: bool
    disqualified: bool
    status: str
    current_version_id: int | None
    first_version_id: int
    changed_at: float
    """When the call began that last submitted, rolled back or withdrew it."""


@dataclass(frozen=True)
class Version:
    name: str
    """Its bot's display name."""
    source: str
    bundle: str = ""
    """The digest of its files. Empty for a built-in or a remote bot."""
    file_name: str = ""
    """What the author calls a one-file bot, which in its bundle is bot.py."""

    sees_built_ins: bool = True
    """It may import them. That is fixed when it is accepted."""
    # From the store. A version on trial has none of these.
    id: int = 0
    label: str = ""
    created_at: str = ""
    is_current: bool = False
    bot_id: int = 0
    status: str = Status.GUEST
    team_id: int | None = None
    team: str = ""
    team_removed: bool = False
    disqualified: bool = False

    # How it takes part.
    marked: bool = True
    """False if its team is marked on another bot."""
    sandboxed: bool = False
    origin: str = ""
    """Where a trusted one-file bot lies, so that its imports and tracebacks use that folder."""

    @property
    def is_entered(self) -> bool:
        """It is the current version of an entrant."""
        return self.is_current and self.status == Status.ENTRANT and not self.disqualified

    @property
    def can_play(self) -> bool:
        return not self.disqualified and self.source != Source.ERASED

    @property
    def owner_key(self) -> int:
        """Equal only for teammates. A version without a team has its own."""
        return self.team_id or -self.id

    @property
    def is_remote(self) -> bool:
        return self.source == Source.REMOTE


def display_names(bots: Iterable[Bot]) -> dict[int, str]:
    """By id. Of namesakes, one is shown under the name alone, and each other as NAME.ID."""

    def claim(bot: Bot) -> tuple[int, bool, bool, int]:
        # A team's entrant comes before the organiser's, and a team's file for practice after.
        comes_later = (bot.team_id is None) == (bot.kind == Kind.ENTRANT)
        return [*Kind].index(Kind(bot.kind)), bot.team_removed, comes_later, -bot.id

    names, taken = {}, set(BUILT_INS)
    for bot in sorted(bots, key=claim):
        if not bot.name:
            names[bot.id] = f"removed.v{bot.first_version_id}"
        elif bot.name.lower() in taken and bot.kind != Kind.BUILT_IN:
            names[bot.id] = f"{bot.name}.{bot.id}"
        else:
            names[bot.id] = bot.name
        taken.add(bot.name.lower())
    return names


def with_distinct_names(versions: Sequence[Version]) -> list[Version]:
    """Several versions of one bot are each named NAME@VERSION."""
    counts = Counter(bot_id for bot_id, _ in {(version.bot_id, version.id) for version in versions})
    return [
        replace(version, name=f"{version.name}@{version.label}")
        if counts[version.bot_id] > 1
        else version
        for version in versions
    ]
