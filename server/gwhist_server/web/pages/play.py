"""The page on which a visitor plays a hand."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import JSONResponse

from gwhist import Card
from gwhist_bots import BUILT_INS
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.text import quoted
from gwhist_server.web.context import Context, Field, Posted, RequestContext
from gwhist_server.web.games import Games, VisitorGame

router = APIRouter(prefix="/play")


def _games(context: RequestContext) -> Games:
    games: Games = context.request.app.state.games
    return games


def _own_game(context: RequestContext) -> VisitorGame:
    if (game := _games(context).of(context.visitor)) is None:
        raise ArenaError("you have no hand in play: deal one")
    return game


@router.get("/state")
async def state(context: Context) -> Response:
    return JSONResponse(await _own_game(context).state())


@router.get("")
async def page(context: Context) -> Response:
    state = None
    with suppress(ArenaError):  # There is none, or it was called off.
        state = await _own_game(context).state()
    return context.page("play.html", built_ins=BUILT_INS, state=state)


@router.post("/deal")
async def deal(
    context: Posted,
    opponent: Field = "",
    rules: Annotated[Literal["standard", "free"], Form()] = "standard",
) -> Response:
    if opponent not in BUILT_INS:
        raise BadInput(f"{quoted(opponent)} is no built-in: choose from {', '.join(BUILT_INS)}")
    game = await _games(context).start(context.visitor, opponent, rules)
    return JSONResponse(await game.state())


@router.post("/card")
async def play_card(context: Posted, card: Field = "", turn: Field = "") -> Response:
    """A card that was chosen for another `turn` is not played."""
    game = _own_game(context)
    now = await game.state()
    if turn != now["turn"]:
        return JSONResponse(now | {"is_stale": True})
    try:
        chosen = Card.parse(card[:8])
    except ValueError as error:
        raise BadInput(str(error)) from None
    if not game.task.done():
        game.answer(chosen)
    return JSONResponse(await game.state())
