"""Who is calling, and what that allows."""

import hashlib
import logging
import secrets
import time
from dataclasses import dataclass
from datetime import datetime
from enum import Flag, auto

from gwhist_server.model.errors import ArenaError, Forbidden, Unauthenticated
from gwhist_server.model.text import one_line
from gwhist_server.model.times import stored_time, utc

log = logging.getLogger(__name__)


class Role(Flag):
    VISITOR = auto()
    """Everyone."""
    SPECTATOR = auto()
    """Whoever may see the results."""
    TEAM = auto()
    STUDENT = auto()
    """Has a token of their own, in a team or not."""
    STAFF = auto()
    TUTOR = auto()
    ORGANISER = auto()
    """Has every other role too."""


@dataclass(frozen=True)
class Caller:
    is_organiser: bool = False
    team_id: int | None = None
    team: str = ""
    called_at: float = 0
    """When the call began, as `time.time` gives it. Deadlines go by this."""
    deadline: datetime | None = None
    """With its team's extension."""
    staff: str = ""
    """The name, for one who may read everything."""
    is_tutor: bool = False
    student_id: int | None = None
    student: str = ""
    sees_results: bool = True
    is_local: bool = False
    """Can read the data folder, and so could run any code on this machine anyway."""
    token_hash: str = ""
    is_session: bool = False
    """Has a browser's stand-in for the token."""

    @property
    def roles(self) -> Role:
        if self.is_organiser:
            return ~Role(0)
        roles = Role.VISITOR | Role.SPECTATOR if self.sees_results else Role.VISITOR
        if self.staff:
            return roles | Role.STAFF | (Role.TUTOR if self.is_tutor else Role(0))
        roles |= Role.STUDENT if self.student_id else Role(0)
        return roles | Role.TEAM if self.team_id else roles

    def require(self, any_of: Role) -> None:
        if self.roles & any_of:
            return
        if self.is_tutor:
            raise Forbidden("only the organiser may do this, and your token is a tutor's")
        if self.staff:
            raise Forbidden("your token is a staff member's, which can only read")
        is_closed = Role.SPECTATOR in any_of
        if self.student_id and Role.TEAM in any_of:
            raise Forbidden("you are in no team", "ask the organiser")
        if (self.team_id or self.student_id) and is_closed:
            raise Forbidden("the organiser has closed the results, to teams too")
        if self.team_id or self.student_id:
            who = "the organiser and staff" if Role.STAFF in any_of else "the organiser"
            raise Forbidden(f"only {who} may do this, and your token is a team's")
        cause = "the organiser has closed the results, so " if is_closed else ""
        raise Unauthenticated(f"{cause}this needs a token", "give {token}, or run {GetIdentity}")

    @property
    def reads_all(self) -> bool:
        return Role.STAFF in self.roles

    @property
    def acts_for_teams(self) -> bool:
        return Role.TUTOR in self.roles

    def owns(self, team_id: int | None) -> bool:
        return self.is_organiser or (team_id is not None and team_id == self.team_id)

    def can_read(self, team_id: int | None) -> bool:
        """That team's code and logs."""
        return self.reads_all or self.owns(team_id)

    @property
    def is_late(self) -> bool:
        has_passed = self.deadline is not None and int(self.called_at) > self.deadline.timestamp()
        return has_passed and not self.acts_for_teams

    def check_deadline(self) -> None:
        if self.deadline and self.is_late:
            raise ArenaError(
                f"the deadline passed at {utc(stored_time(self.deadline))} UTC, so bots can no "
                "longer be entered or changed",
                "ask the organiser",
            )

    def log_refusal(self, request: str, reason: str) -> None:
        """So that the organiser can check what a team says happened at the deadline."""
        who = "the organiser" if self.is_organiser else self.team and f"team {self.team}"
        who = who or self.staff
        began = time.strftime("%H:%M:%S", time.localtime(self.called_at))
        line = f"Refused {request} by {who or 'an unknown caller'}, begun at {began}: {reason}"
        log.info("%s", one_line(line, 1000))


def new_token() -> str:
    """The prefix keeps it from looking like an option or a spreadsheet's formula."""
    return f"gw_{secrets.token_hex(20)}"


def token_hash(token: str) -> str:
    """A fast hash is enough: 160 random bits cannot be searched for."""
    return hashlib.sha256(token.encode()).hexdigest()
