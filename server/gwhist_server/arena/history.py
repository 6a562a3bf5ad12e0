"""The history of submissions, rollbacks and withdrawals, refused ones too."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, log_refusal
from gwhist_server.arena.core import Arena
from gwhist_server.arena.deadlines import is_late
from gwhist_server.model.errors import ArenaError, Forbidden
from gwhist_server.model.text import one_line
from gwhist_server.model.version import Version
from gwhist_server.store import bots, history, teams
from gwhist_server.store.database import stored_time
from gwhist_server.store.history import Entry

_PAGE = 1_000


def _entry(caller: Caller, action: str, late: bool) -> Entry:
    began = stored_time(datetime.fromtimestamp(caller.called_at, UTC))
    return Entry(began, action, caller.is_organiser, late)


def note_done(
    db: Connection,
    caller: Caller,
    action: str,
    version: Version,
    *,
    late: bool = False,
    log: str = "",
) -> None:
    entry = _entry(caller, action, late)._replace(bot=version.name, version=version.label)
    history.add(db, version.team_id, entry, log)
    bots.note_change(db, version.name, caller.called_at)


def note_refused(
    arena: Arena,
    caller: Caller,
    action: str,
    problem: str,
    bot: str,
    team: str = "",
    *,
    late: bool = False,
    log: str = "",
) -> None:
    """`team` is the one that the organiser acted for. A failure to store it hides no refusal."""
    entry = _entry(caller, action, late or is_late(arena, caller))
    entry = entry._replace(bot=one_line(bot, 64), problem=one_line(problem, 1000))
    if not caller.is_organiser and caller.team_id is None:
        return
    with suppress(ArenaError):
        arena.quotas.refusals.spend(caller.team_id)
        with arena.database.write() as db:
            # Nothing is kept of a team that has been removed meanwhile.
            found = teams.named(db, one_line(team if caller.is_organiser else caller.team))
            if found or (caller.is_organiser and not team):
                history.add(db, found.id if found else None, entry, log)


@contextmanager
def noting_refusal(arena: Arena, caller: Caller, action: str, bot: str) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        log_refusal(caller, f"a {action}", error.in_full)
        note_refused(arena, caller, action, str(error), bot)
        raise


def pack_entry(team: str, entry: Entry) -> pb.HistoryEntry:
    return pb.HistoryEntry(team=team, refused=bool(entry.problem), **entry._asdict())


def list_history(
    arena: Arena, caller: Caller, request: pb.ListHistoryRequest
) -> Iterator[pb.ListHistoryResponse]:
    caller.require_token()
    if not caller.reads_all and request.team.casefold() not in ("", caller.team.casefold()):
        raise Forbidden("a team may read only its own history")
    with arena.database.read() as db:
        team_id = lookup.team(db, request.team).id if request.team else caller.team_id
        found = history.every(db, team_id)
    for first in range(0, len(found), _PAGE):
        yield pb.ListHistoryResponse(
            entries=[pack_entry(team, entry) for team, entry in found[first : first + _PAGE]]
        )
