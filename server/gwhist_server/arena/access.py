"""Who is calling, and what that allows."""

import hashlib
import secrets
from dataclasses import dataclass

from gwhist_server.errors import Forbidden, Unauthenticated

_NO_TOKEN = "this needs a token: give --token, set GWHIST_TOKEN, or run `gwhist login`"


@dataclass(frozen=True)
class Caller:
    may_look: bool
    is_organiser: bool = False
    is_local: bool = False
    """Can read the data folder, and so could run any code on this machine anyway."""
    team_id: int | None = None
    team: str = ""
    token_hash: str = ""

    def require_results(self) -> None:
        if not self.may_look and self.team_id is not None:
            raise Forbidden("the organiser has closed the results, to teams too")
        if not self.may_look:
            raise Unauthenticated(f"the organiser has closed the results, so {_NO_TOKEN}")

    def require_team(self) -> None:
        """The organiser passes too."""
        if not self.is_organiser and self.team_id is None:
            raise Unauthenticated(_NO_TOKEN)

    def require_organiser(self) -> None:
        self.require_team()
        if not self.is_organiser:
            raise Forbidden("only the organiser may do this, and your token is a team's")

    def owns(self, team_id: int | None) -> bool:
        return self.is_organiser or (team_id is not None and team_id == self.team_id)


def new_token() -> str:
    """The prefix keeps it from looking like an option or a spreadsheet's formula."""
    return f"gw_{secrets.token_hex(20)}"


def token_hash(token: str) -> str:
    """A fast hash is enough: 160 random bits cannot be searched for."""
    return hashlib.sha256(token.encode()).hexdigest()


ORGANISER_TOKEN = "organiser_token_hash"
"""The name of the stored fact."""

LOCAL_ORGANISER = Caller(may_look=True, is_organiser=True, is_local=True)
