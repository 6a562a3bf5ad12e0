"""Browsers' sign-ins."""

import secrets

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import Forbidden
from gwhist_server.store import sessions


def open_session(
    arena: Arena, caller: Caller, request: pb.OpenSessionRequest
) -> pb.OpenSessionResponse:
    caller.require_token()
    if caller.is_local:
        raise Forbidden("sign in with a token from gwhist team rotate --organiser")
    if caller.is_session:  # Or a copied cookie could outlast its signing out.
        raise Forbidden("sign in with the token itself")
    session = secrets.token_hex(16)
    with arena.database.write() as db:
        sessions.add(db, token_hash(session), caller.token_hash)
    return pb.OpenSessionResponse(token=session)


def close_session(
    arena: Arena, caller: Caller, request: pb.CloseSessionRequest
) -> pb.CloseSessionResponse:
    with arena.database.write() as db:
        sessions.remove(db, token_hash(request.token))
    return pb.CloseSessionResponse()
