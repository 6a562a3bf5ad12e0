"""One version of a bot."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

LABEL_LENGTH = 12
"""A hosted version's label is this much of its digest."""
ERASED_PREFIX = "removed.v"
"""Begins the name of a purged team's bot. No other name has a dot."""


class Status(StrEnum):
    GUEST = "guest"
    """Named by path, or a built-in. It is rated, but not entered in later tournaments."""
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
class Version:
    name: str
    source: str
    bundle: str = ""
    """The digest of its files. Empty for a built-in or a remote bot."""

    # From the store. A version on trial has none of these.
    id: int = 0
    label: str = ""
    created_at: str = ""
    maker_id: int | None = None
    """The team that made this version; None for the organiser."""
    team: str = ""
    """The maker's name."""
    bot_id: int = 0
    status: str = Status.GUEST
    current_id: int | None = None
    team_id: int | None = None
    """The team that owns the name today."""
    disqualified: bool = False
    """Its maker is."""
    file_name: str = ""
    """What the author calls a one-file bot, which in its bundle is bot.py."""

    # How it is to be run.
    sandboxed: bool = False
    origin: str = ""
    """Where a trusted one-file bot lies, so that its imports and tracebacks use that folder."""

    @property
    def is_current(self) -> bool:
        return self.id == self.current_id

    @property
    def is_entered(self) -> bool:
        """It is the current version of an entrant."""
        return self.is_current and self.status == Status.ENTRANT and not self.disqualified

    @property
    def is_of_a_removed_team(self) -> bool:
        """Only removing a team parts it from its bots' names."""
        return self.maker_id not in (None, self.team_id)

    @property
    def can_play(self) -> bool:
        return not self.disqualified and self.source != Source.ERASED

    @property
    def is_remote(self) -> bool:
        return self.source == Source.REMOTE


def with_distinct_names(versions: Sequence[Version]) -> list[Version]:
    """Several versions of one bot are each named NAME@VERSION."""
    counts = Counter(bot_id for bot_id, _ in {(one.bot_id, one.id) for one in versions})
    return [
        replace(one, name=f"{one.name}@{one.label}") if counts[one.bot_id] > 1 else one
        for one in versions
    ]
