"""Errors meant for a person. They are data, which the command and the site each put into words."""

import errno
from collections.abc import Callable
from contextlib import suppress
from string import Formatter

DISK_FULL = "the arena's disk is full"


class ArenaError(Exception):
    """The request makes sense, but cannot be met as things stand.

    `field` is the input at fault, and the subject of `message`. `remedy` holds no user's text, and
    names inputs and calls in braces. `detail` is only for whoever runs the arena.
    """

    status = "FAILED_PRECONDITION"
    """The gRPC status code that carries it."""

    def __init__(self, message: str, remedy: str = "", field: str = "", detail: str = "") -> None:
        super().__init__(message)
        self.message, self.remedy, self.field, self.detail = message, remedy, field, detail

    def __str__(self) -> str:
        return self.describe()

    @property
    def in_full(self) -> str:
        return self.describe(with_detail=True)

    @property
    def plain(self) -> str:
        """For storing: with no remedy that depends on the front."""
        return self.describe(dict[str, str]().__getitem__)

    def describe(
        self, label: Callable[[str], str] = "`{}`".format, *, with_detail: bool = False
    ) -> str:
        """`label` gives a front's word for an input or a call, or else raises KeyError."""
        subject, remedy = self.field, ""
        with suppress(KeyError):
            subject = label(subject) if subject.isidentifier() else subject
        with suppress(KeyError):
            names = (name for _, name, _, _ in Formatter().parse(self.remedy) if name)
            remedy = self.remedy.format_map({name: label(name) for name in names})
        cause = f"{subject} {self.message}" if subject else self.message
        return ": ".join(filter(None, (cause, self.detail if with_detail else "", remedy)))


class BadInput(ArenaError):
    status = "INVALID_ARGUMENT"


class NotFound(ArenaError):
    status = "NOT_FOUND"


class Unauthenticated(ArenaError):
    status = "UNAUTHENTICATED"


class Forbidden(ArenaError):
    status = "PERMISSION_DENIED"


class OverLimit(ArenaError):
    status = "RESOURCE_EXHAUSTED"


class Unavailable(ArenaError):
    """Worth trying again later."""

    status = "UNAVAILABLE"


class Outage(Unavailable):
    """The machine or the database has failed."""

    def __init__(self, message: str, detail: str = "", remedy: str = "") -> None:
        super().__init__(message, remedy, detail=detail)


class DatabaseDamaged(Outage):
    pass


def outage_in(error: BaseException) -> Outage | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Outage(DISK_FULL, str(error))
    return error if isinstance(error, Outage) else None
