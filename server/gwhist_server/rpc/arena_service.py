"""Serves ArenaService by calling the arena's functions. It decides nothing itself."""

import asyncio
import inspect
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from gwhist._internal.channel import FROM_ARENA
from gwhist.v1 import arena_pb2
from gwhist_server.arena import (
    backup,
    corrections,
    deadlines,
    duels,
    entrants,
    history,
    my_team,
    new_tournament,
    practice,
    ratings,
    removal,
    results,
    rosters,
    sessions,
    staff,
    standings,
    submissions,
    teams,
    tournaments,
    uploads,
    versions,
)
from gwhist_server.arena.access import Caller, logging_refusal
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.referee.service import token_of

SERVICE = arena_pb2.DESCRIPTOR.services_by_name["ArenaService"]

_ACTIONS: dict[str, Callable[..., Any]] = {
    "UploadBundle": uploads.upload_bundle,
    "StartTournament": new_tournament.start_tournament,
    "ResumeTournament": tournaments.resume_tournament,
    "WatchTournament": tournaments.watch_tournament,
    "GetTournament": standings.get_tournament,
    "GetRatings": ratings.get_ratings,
    "GetBot": ratings.get_bot,
    "ListMatches": results.list_matches,
    "GetRecord": results.get_record,
    "GetLogs": results.get_logs,
    "ListTournaments": tournaments.list_tournaments,
    "CancelTournament": tournaments.cancel_tournament,
    "RevealTournament": tournaments.reveal_tournament,
    "VoidTournament": corrections.void_tournament,
    "VoidMatch": corrections.void_match,
    "Rematch": corrections.rematch,
    "DisqualifyTeam": corrections.disqualify_team,
    "ReinstateTeam": corrections.reinstate_team,
    "ListCorrections": corrections.list_corrections,
    "GetIdentity": teams.get_identity,
    "AddTeams": teams.add_teams,
    "ListTeams": teams.list_teams,
    "RotateToken": teams.rotate_token,
    "RemoveTeam": removal.remove_team,
    "GetMyTeam": my_team.get_my_team,
    "OpenSession": sessions.open_session,
    "CloseSession": sessions.close_session,
    "JoinArena": teams.join_arena,
    "ImportRoster": rosters.import_roster,
    "ExtendDeadline": deadlines.extend_deadline,
    "ListHistory": history.list_history,
    "AddStaff": staff.add_staff,
    "ListStaff": staff.list_staff,
    "RemoveStaff": staff.remove_staff,
    "SubmitBot": submissions.submit_bot,
    "EnterBuiltIn": entrants.enter_built_in,
    "ListBots": entrants.list_bots,
    "WithdrawBot": entrants.withdraw_bot,
    "RollBackBot": versions.roll_back_bot,
    "DownloadBot": versions.download_bot,
    "Challenge": practice.challenge,
    "PlayDuel": duels.play_duel,
    "BackUp": backup.back_up,
}

_Context = grpc.aio.ServicerContext[Any, Any]

log = logging.getLogger(__name__)


def add_arena(server: grpc.aio.Server, arena: Arena, **more_actions: Callable[..., Any]) -> None:
    methods, actions = SERVICE.methods_by_name, _ACTIONS | more_actions
    handlers = {name: _handler(arena, methods[name], action) for name, action in actions.items()}
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)]
    )


def _handler(
    arena: Arena, method: MethodDescriptor, action: Callable[..., Any]
) -> "grpc.RpcMethodHandler[Any, Any]":
    def parse(data: bytes) -> Any:
        try:
            return GetMessageClass(method.input_type).FromString(data)
        except DecodeError:
            raise BadInput(f"the request is not a {method.input_type.name}") from None

    async def parse_each(requests: AsyncIterator[bytes]) -> AsyncIterator[Any]:
        async for data in requests:
            yield parse(data)

    def arguments(request: Any, token: str, called_at: float) -> tuple[Any, ...]:
        unknown = Caller(may_look=False, called_at=called_at)
        with logging_refusal(unknown, "an upload") if method.client_streaming else nullcontext():
            caller = replace(arena.identify(token), called_at=called_at)
        if method.client_streaming:
            return arena, caller, parse_each(request)
        return arena, caller, parse(request)

    async def respond_once(request: Any, context: _Context) -> Any:
        async with _errors_as_status(arena, context):
            call = request, token_of(context), time.time()
            if inspect.iscoroutinefunction(action):
                return await action(*await asyncio.to_thread(arguments, *call))
            # In one trip to a thread: each return waits its turn on a busy loop.
            return await asyncio.to_thread(lambda: action(*arguments(*call)))

    async def respond_in_pages(request: Any, context: _Context) -> None:
        async with _errors_as_status(arena, context):
            call = request, token_of(context), time.time()
            pages = action(*await asyncio.to_thread(arguments, *call))
            if inspect.isasyncgen(pages):
                async for page in pages:
                    await context.write(page)
            else:
                while (page := await asyncio.to_thread(next, pages, None)) is not None:
                    await context.write(page)

    serialize = GetMessageClass(method.output_type).SerializeToString
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(respond_in_pages, None, serialize)
    if method.client_streaming:
        return grpc.stream_unary_rpc_method_handler(respond_once, None, serialize)
    return grpc.unary_unary_rpc_method_handler(respond_once, None, serialize)


@asynccontextmanager
async def _errors_as_status(arena: Arena, context: _Context) -> AsyncIterator[None]:
    try:
        yield
    except ArenaError as error:
        is_local = arena.is_local_token(token_of(context))
        message = error.in_full if is_local else str(error)
        await context.abort(grpc.StatusCode[error.status], message, (FROM_ARENA,))
    except grpc.aio.BaseError:
        raise  # The caller has gone.
    except OSError as error:
        log.error("A request failed: %s", error)
        await context.abort(
            grpc.StatusCode.FAILED_PRECONDITION, f"the arena cannot use its disk: {error.strerror}"
        )
    except Exception:
        log.exception("A request failed")
        await context.abort(grpc.StatusCode.INTERNAL, "the arena failed; its log says how")
