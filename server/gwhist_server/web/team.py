"""My team: signing in, uploading, practising and reading logs."""

from typing import Annotated, Any

import grpc
from fastapi import APIRouter, Form, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.errors import ArenaError, BadInput, Unauthenticated
from gwhist_server.model.format import MAX_PRACTICE_HANDS
from gwhist_server.rpc.client import Client
from gwhist_server.web.context import Context, CsrfField, RequestContext
from gwhist_server.web.middleware import UPLOAD_PATH
from gwhist_server.web.upload import forward_upload

_LATEST_MATCHES = 20
_Field = Annotated[str, Form()]

router = APIRouter()


@router.get("/team")
def team(context: Context) -> Response:
    return _team_page(context) if context.token else context.page("sign_in.html", problem="")


def _team_page(context: RequestContext, status: int = 200, **outcome: Any) -> Response:
    client = context.client
    me = client.GetIdentity(pb.GetIdentityRequest())
    entrants = client.ListBots(pb.ListBotsRequest()).bots
    mine = [bot for bot in entrants if bot.team == me.team]
    return context.page(
        "team.html",
        status,
        me=me,
        mine=mine,
        opponents=dict.fromkeys([*BUILT_INS, *(bot.name for bot in entrants)]),
        latest=_latest_matches(client, mine),
        max_hands=MAX_PRACTICE_HANDS,
        **{"trial": None, "practice": None, "problem": ""} | outcome,
    )


def _latest_matches(client: Client, bots: list[pb.Entrant]) -> list[pb.Match] | None:
    """None while results are closed to teams."""
    try:
        found = [one for bot in bots for one in client.matches(bot=bot.name, limit=_LATEST_MATCHES)]
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.PERMISSION_DENIED:
            return None
        raise
    unique = {match.id: match for match in found}.values()
    return sorted(unique, key=lambda match: -int(match.id))[:_LATEST_MATCHES]


@router.post("/team/sign-in")
def sign_in(context: Context, csrf_token: CsrfField = "", token: _Field = "") -> Response:
    context.check_csrf(csrf_token)
    try:
        if not token.strip():
            raise BadInput("paste the token that the organiser gave you")
        context.client_with(token).GetIdentity(pb.GetIdentityRequest())
    except (ArenaError, grpc.RpcError) as error:
        return context.page("sign_in.html", 401, problem=_reason(error))
    context.sign_in(token.strip())
    return RedirectResponse("/team", 303)


@router.post("/team/sign-out")
def sign_out(context: Context, csrf_token: CsrfField = "") -> Response:
    context.check_csrf(csrf_token)
    context.sign_out()
    return RedirectResponse("/team", 303)


@router.post(UPLOAD_PATH)
async def submit(context: Context) -> Response:
    # The body is read last, so that a stranger cannot make the site store anything.
    if not context.token.strip():
        raise Unauthenticated("sign in to upload a bot")
    try:
        trial = await forward_upload(context)
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.UNAUTHENTICATED:
            raise
        return await run_in_threadpool(_team_page, context, 400, problem=_reason(error))
    return await run_in_threadpool(_team_page, context, trial=trial)


@router.post("/team/practice")
def practise(
    context: Context,
    csrf_token: CsrfField = "",
    bot: _Field = "",
    opponent: _Field = "",
    hands: Annotated[int, Form(ge=1, le=MAX_PRACTICE_HANDS)] = 100,
) -> Response:
    context.check_csrf(csrf_token)
    try:
        played = context.client.Challenge(
            pb.ChallengeRequest(bot=bot, opponent=opponent, hands=hands)
        )
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.UNAUTHENTICATED:
            raise
        return _team_page(context, 400, problem=_reason(error))
    return _team_page(context, practice=played.match)


@router.get("/matches/{id}/logs")
def logs(context: Context, id: str) -> Response:
    found = context.client.GetLogs(pb.GetLogsRequest(match=id)).logs
    return context.page("logs.html", id=id, logs=found)


def _reason(error: ArenaError | grpc.RpcError) -> str:
    return (error.details() or "") if isinstance(error, grpc.RpcError) else str(error)
