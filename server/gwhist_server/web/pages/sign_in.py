"""Signing in and out, and joining with a code."""

import re

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.web.context import Context, Field, Posted, RequestContext, describe_error

_OWN_PAGE = re.compile(r"/(?![/\\])[!-\[\]-~]*")

router = APIRouter()


def sign_in_page(
    context: RequestContext, status: int = 200, problem: str = "", page: str = ""
) -> Response:
    can_join = context.client_with("").GetIdentity(pb.GetIdentityRequest()).can_join
    return context.page("sign_in.html", status, problem=problem, page=page, can_join=can_join)


@router.post("/team/sign-in")
def sign_in(context: Posted, token: Field = "", page: Field = "") -> Response:
    """`page` is the one that was asked for."""
    try:
        if not token.strip():
            raise BadInput("paste the token that the organiser gave you")
        context.sign_in(token.strip())
    except ArenaError as error:
        return sign_in_page(context, 401, describe_error(error), page)
    home = "/organiser" if context.is_staff else "/team"
    return RedirectResponse(page if _OWN_PAGE.fullmatch(page) else home, 303)


@router.post("/team/sign-out")
def sign_out(context: Posted) -> Response:
    context.sign_out()
    return RedirectResponse("/team", 303)


@router.get("/join")
def join_page(context: Context) -> Response:
    can_join = context.client_with("").GetIdentity(pb.GetIdentityRequest()).can_join
    return context.page("join.html", can_join=can_join, typed={}, problem="", made=None)


@router.post("/join")
def join(context: Posted, code: Field = "", team: Field = "") -> Response:
    values = {"can_join": True, "typed": {"code": code, "team": team}}
    try:
        made = context.client_with("").JoinArena(pb.JoinArenaRequest(code=code, team=team)).team
    except ArenaError as error:
        return context.page("join.html", 400, problem=describe_error(error), made=None, **values)
    context.sign_in(made.token)
    return context.page("join.html", problem="", made=made, **values)
