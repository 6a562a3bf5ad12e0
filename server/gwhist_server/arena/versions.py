"""A hosted bot's earlier versions: rolling back and downloading."""

import logging
from collections.abc import Iterator

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import entrants
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.deadlines import check_deadline
from gwhist_server.arena.history import note_done, noting_refusal
from gwhist_server.model.errors import BadInput, NotFound
from gwhist_server.model.text import quoted
from gwhist_server.model.version import Source, Version
from gwhist_server.store import bots, bundles

log = logging.getLogger(__name__)


def roll_back_bot(
    arena: Arena, caller: Caller, request: pb.RollBackBotRequest
) -> pb.RollBackBotResponse:
    with noting_refusal(arena, caller, "rollback", request.name), arena.database.write() as db:
        caller.require_team()
        check_deadline(arena, caller)
        versions = entrants.owned_versions(db, caller, request.name)
        current = _current(versions)
        earlier = [
            one for one in versions if one.source == Source.SUBMITTED and one.id < current.id
        ]
        if not request.version and not earlier:
            raise BadInput(f"{current.name} has no submitted version before its current one")
        version = _submitted(versions, request.version or earlier[-1].label)
        owner = entrants.claim_name(arena, db, caller, version.name, version.team_id)
        version = bots.enter(db, version, Source.SUBMITTED, owner)
        note_done(db, caller, "rollback", version)
    log.info("%s is back at version %s", version.name, version.label)
    return pb.RollBackBotResponse(bot=entrants.pack_entrant(arena, version))


def download_bot(
    arena: Arena, caller: Caller, request: pb.DownloadBotRequest
) -> Iterator[pb.DownloadBotResponse]:
    caller.require_token()
    with arena.database.read() as db:
        versions = entrants.owned_versions(db, caller, request.name)
    version = _submitted(versions, request.version or _current(versions).label)
    for chunk in bundles.chunks(arena.database, version.bundle):
        yield pb.DownloadBotResponse(chunk=chunk)


def _current(versions: list[Version]) -> Version:
    return next((version for version in versions if version.is_current), versions[-1])


def _submitted(versions: list[Version], label: str) -> Version:
    submitted = {one.label: one for one in versions if one.source == Source.SUBMITTED}
    if version := submitted.get(label.strip().lower()):
        return version
    raise NotFound(
        f"{versions[0].name} has no submitted version {quoted(label)}: "
        f"it has {', '.join(list(submitted)[-10:]) or 'none'}"
    )
