"""The page on which a visitor plays a hand."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import JSONResponse

from gwhist import Card
from gwhist_bots import BUILT_INS
from gwhist_server.errors import ArenaError, BadInput
from gwhist_server.model.text import quoted
from gwhist_server.web.games import Games
from gwhist_server.web.visit import Visit, Visiting

_Field = Annotated[str, Form()]

router = APIRouter(prefix="/play")


def _games(visit: Visit) -> Games:
    games: Games = visit.request.app.state.games
    return games


@router.get("")
async def page(visit: Visiting) -> Response:
    game = _games(visit).of(visit.visitor)
    state = await game.state() if game and not game.task.done() else None
    return visit.page("play.html", built_ins=BUILT_INS, state=state)


@router.post("/deal")
async def deal(
    visit: Visiting,
    proof: _Field = "",
    opponent: _Field = "",
    rules: Annotated[Literal["standard", "free"], Form()] = "standard",
) -> Response:
    visit.check_form(proof)
    if opponent not in BUILT_INS:
        raise BadInput(f"{quoted(opponent)} is no built-in: choose from {', '.join(BUILT_INS)}")
    game = await _games(visit).start(visit.visitor, opponent, rules)
    return JSONResponse(await game.state())


@router.post("/card")
async def play_card(visit: Visiting, proof: _Field = "", card: _Field = "") -> Response:
    visit.check_form(proof)
    if (game := _games(visit).of(visit.visitor)) is None:
        raise ArenaError("you have no hand in play: deal one")
    try:
        chosen = Card.parse(card[:8])
    except ValueError as error:
        raise BadInput(str(error)) from None
    if not game.task.done():
        game.answer(chosen)
    return JSONResponse(await game.state())
