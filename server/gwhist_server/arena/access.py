"""Who is calling, and what that allows."""

import hashlib
import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gwhist_server.model.errors import ArenaError, Forbidden, Unauthenticated
from gwhist_server.model.text import one_line

_NO_TOKEN = "this needs a token: give --token, set GWHIST_TOKEN, or run `gwhist login`"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Caller:
    may_look: bool
    is_organiser: bool = False
    is_local: bool = False
    """Can read the data folder, and so could run any code on this machine anyway."""
    team_id: int | None = None
    team: str = ""
    token_hash: str = ""
    is_session: bool = False
    """Has a browser's stand-in for the token."""
    called_at: float = 0
    """When the call began, as `time.time` gives it. Deadlines go by this."""
    extension: str = ""
    """Its team's own deadline."""
    staff: str = ""
    """The name, for one who may read everything and change nothing."""

    @property
    def reads_all(self) -> bool:
        return self.is_organiser or bool(self.staff)

    def require_results(self) -> None:
        if not self.may_look and self.team_id is not None:
            raise Forbidden("the organiser has closed the results, to teams too")
        if not self.may_look:
            raise Unauthenticated(f"the organiser has closed the results, so {_NO_TOKEN}")

    def require_token(self) -> None:
        if not self.reads_all and self.team_id is None:
            raise Unauthenticated(_NO_TOKEN)

    def require_team(self) -> None:
        """The organiser passes too."""
        self.require_token()
        if self.staff:
            raise Forbidden("your token is a staff member's, which can only read")

    def require_staff(self) -> None:
        """The organiser passes too."""
        self.require_token()
        if not self.reads_all:
            raise Forbidden("only the organiser and staff may do this, and your token is a team's")

    def require_organiser(self) -> None:
        self.require_team()
        if not self.is_organiser:
            raise Forbidden("only the organiser may do this, and your token is a team's")

    def owns(self, team_id: int | None) -> bool:
        return self.is_organiser or (team_id is not None and team_id == self.team_id)

    def may_read(self, team_id: int | None) -> bool:
        """That team's code and logs."""
        return self.reads_all or self.owns(team_id)


@contextmanager
def logging_refusal(caller: Caller, request: str) -> Iterator[None]:
    """So that the organiser can check what a team says happened at the deadline."""
    try:
        yield
    except ArenaError as error:
        log_refusal(caller, request, error.in_full)
        raise


def log_refusal(caller: Caller, request: str, reason: str) -> None:
    who = "the organiser" if caller.is_organiser else caller.team and f"team {caller.team}"
    began = time.strftime("%H:%M:%S", time.localtime(caller.called_at))
    line = f"Refused {request} by {who or 'an unknown caller'}, begun at {began}: {reason}"
    log.info("%s", one_line(line, 1000))


def new_token() -> str:
    """The prefix keeps it from looking like an option or a spreadsheet's formula."""
    return f"gw_{secrets.token_hex(20)}"


def token_hash(token: str) -> str:
    """A fast hash is enough: 160 random bits cannot be searched for."""
    return hashlib.sha256(token.encode()).hexdigest()


ORGANISER_TOKEN = "organiser_token_hash"
"""The name of the stored fact."""

LOCAL_ORGANISER = Caller(may_look=True, is_organiser=True, is_local=True)
