"""Errors and faults in the command's words."""

from gwhist._internal.wire import FAULT_KINDS
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.text import counted

OLD_TOKENS = (
    "A restored backup brings back the tokens and staff that were revoked since it was made. "
    "`gwhist team rotate --all` replaces every token, and `gwhist staff list` shows the staff."
)
_OPTIONS = {
    "for_assignment": "for",
    "headings": "heading",
    "from_tournament": "from",
    "removed_only": "removed",
}
"""Any other is named as its field is."""
_COMMANDS = {
    "Challenge": "challenge",
    "GetIdentity": "login",
    "GetRatings": "ratings",
    "GetTournament": "standings",
    "ListMatches": "matches",
    "ListStaff": "staff list",
    "ListTeams": "team list",
    "ListTournaments": "tournaments",
    "Play": "connect",
    "ReleaseAssignment": "assignment release",
    "RunAssignment": "assignment run",
    "ResumeTournament": "tournament --resume ID",
    "RotateToken": "team rotate",
    "Serve": "serve",
    "StartTournament": "tournament",
    "SubmitBot": "submit",
}


def _label(name: str) -> str:
    if name[0].isupper():
        return f"`gwhist {_COMMANDS[name]}`"
    return f"--{_OPTIONS.get(name, name).replace('_', '-')}"


def describe_error(error: ArenaError) -> str:
    notes = getattr(error, "__notes__", [])
    return ". ".join([error.describe(_label, with_detail=True), *notes])


def describe_fault(fault: pb.Fault) -> str:
    cost = f", {counted(fault.hands, 'hand')} lost" if fault.hands else ""
    detail = fault.detail and f": {fault.detail}"
    return f"{fault.bot} ({FAULT_KINDS.word(fault.kind)}{cost}){detail}"
