"""My team: uploading, practising, withdrawing and rolling back, and reading logs."""

from collections.abc import Callable
from typing import Annotated, Any

import grpc
from fastapi import APIRouter, Form, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.model.errors import Unauthenticated
from gwhist_server.model.format import MAX_PRACTICE_HANDS
from gwhist_server.rpc.client import Client
from gwhist_server.web.context import Context, CsrfField, RequestContext, is_signed_out, reason_for
from gwhist_server.web.middleware import UPLOAD_PATH
from gwhist_server.web.sign_in import sign_in_page
from gwhist_server.web.upload import forward_upload

_LATEST_MATCHES = 20
_Field = Annotated[str, Form()]

router = APIRouter()


@router.get("/team")
def team(context: Context) -> Response:
    return _team_page(context) if context.token else sign_in_page(context)


def _team_page(context: RequestContext, status: int = 200, **outcome: Any) -> Response:
    client = context.client
    me = client.GetIdentity(pb.GetIdentityRequest())
    if me.staff:
        return RedirectResponse("/organiser", 303)
    own, entrants = client.GetMyTeam(pb.GetMyTeamRequest()), client.ListBots(pb.ListBotsRequest())
    # After a refusal, the next upload is most likely the same bot, mended.
    last = own.history[0] if own.history else pb.HistoryEntry()
    name = last.bot if last.action == "submission" and (last.refused or "trial" in outcome) else ""
    return context.page(
        "team.html",
        status,
        me=me,
        own=own,
        opponents=dict.fromkeys([*BUILT_INS, *(bot.name for bot in entrants.bots)]),
        latest=_latest_matches(client, [one.bot for one in own.bots]),
        max_hands=MAX_PRACTICE_HANDS,
        **{"trial": None, "practice": None, "problem": "", "typed": {}, "name": name} | outcome,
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


def _refused(context: RequestContext, error: grpc.RpcError, **kept: Any) -> Response:
    if is_signed_out(error):
        raise error
    return _team_page(context, 400, problem=reason_for(error), **kept)


@router.post(UPLOAD_PATH)
async def submit(context: Context) -> Response:
    # The body is read last, so that a stranger cannot make the site store anything.
    if not context.token.strip():
        raise Unauthenticated("sign in to upload a bot")
    typed: dict[str, str] = {}
    try:
        trial = await forward_upload(context, typed)
    except grpc.RpcError as error:
        return await run_in_threadpool(_refused, context, error, **typed)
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
    typed = {"bot": bot, "opponent": opponent, "hands": hands}
    try:
        request = pb.ChallengeRequest(bot=bot, opponent=opponent, hands=hands)
        return _team_page(context, practice=context.client.Challenge(request).match, typed=typed)
    except grpc.RpcError as error:
        return _refused(context, error, typed=typed)


@router.post("/team/withdraw")
def withdraw(context: Context, csrf_token: CsrfField = "", bot: _Field = "") -> Response:
    context.check_csrf(csrf_token)
    return _change(context, context.client.WithdrawBot, pb.WithdrawBotRequest(name=bot))


@router.post("/team/roll-back")
def roll_back(
    context: Context, csrf_token: CsrfField = "", bot: _Field = "", version: _Field = ""
) -> Response:
    context.check_csrf(csrf_token)
    request = pb.RollBackBotRequest(name=bot, version=version)
    return _change(context, context.client.RollBackBot, request)


def _change(context: RequestContext, call: Callable[[Any], object], request: object) -> Response:
    try:
        call(request)
    except grpc.RpcError as error:
        return _refused(context, error)
    return RedirectResponse("/team", 303)


@router.get("/matches/{id}/logs")
def logs(context: Context, id: str) -> Response:
    found = context.client.GetLogs(pb.GetLogsRequest(match=id)).logs
    return context.page("logs.html", id=id, logs=found)
