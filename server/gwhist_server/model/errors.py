"""Errors meant for a person. Each message names the cause and, where it can, the remedy."""

import errno


class ArenaError(Exception):
    """The request makes sense, but cannot be met as things stand."""

    status = "FAILED_PRECONDITION"
    """The gRPC status code that carries it."""

    @property
    def in_full(self) -> str:
        """For whoever runs the arena."""
        return str(self)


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
    """The machine or the database has failed. Its details are not for teams or spectators."""

    def __init__(self, summary: str, detail: str) -> None:
        super().__init__(summary, detail)

    def __str__(self) -> str:
        return str(self.args[0])

    @property
    def in_full(self) -> str:
        return ": ".join(self.args)


class DatabaseDamaged(Outage):
    def __init__(self, file: str, cause: str) -> None:
        super().__init__(file, cause)

    def __str__(self) -> str:
        return "the database is damaged"

    @property
    def in_full(self) -> str:
        return (
            "{} is damaged ({}), and has been left untouched: restore a backup, or choose another "
            "folder with --data".format(*self.args)
        )


DISK_FULL = "the arena's disk is full"


def outage_in(error: BaseException) -> Outage | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Outage(DISK_FULL, str(error))
    return error if isinstance(error, Outage) else None
