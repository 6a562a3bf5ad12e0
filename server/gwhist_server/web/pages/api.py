"""The read-only JSON API. Its shapes are those that the commands print with --json."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from gwhist._internal.wire import RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import NotFound
from gwhist_server.model.format import MAX_HANDS
from gwhist_server.rpc.documents import Document, document, documents, tournament_document
from gwhist_server.web import schemas, workers
from gwhist_server.web.context import Context, RequestContext

DESCRIPTION = (
    "Results, read-only. If the organiser has closed them, send a token in the header "
    "`Authorization: Bearer TOKEN`. An error has a 4xx or 5xx status and the key `error`."
)
_MAX_MATCHES = 1_000

Rules = Annotated[Literal["standard", "free"], Query(description="Each has its own ratings.")]
_Route = Callable[..., Response | Awaitable[Response]]
_Hand = Annotated[int, Path(ge=0, le=MAX_HANDS, description="From 0.")]
_Id = Annotated[str, Path(description="As a list gives it.")]

router = APIRouter(prefix="/api")


def _get(path: str, schema: Document) -> Callable[[_Route], _Route]:
    content = {"application/json": {"schema": schema}}
    return router.get(path, responses={200: {"content": content}, "4XX": schemas.ERROR})


@_get("/ratings", schemas.list_of(pb.Rating))
def ratings(context: Context, rules: Rules = "standard") -> Response:
    """The leaderboard, best first."""
    request = pb.GetRatingsRequest(rules=RULES.name(rules))
    return JSONResponse(documents(context.client.GetRatings(request).ratings))


@_get("/bots", schemas.list_of(pb.Entrant))
def bots(context: Context) -> Response:
    """The entrants, by name."""
    return JSONResponse(documents(context.client.ListBots(pb.ListBotsRequest()).bots))


@_get("/bots/{name}", schemas.object_of(pb.GetBotResponse))
def bot(context: Context, name: str, rules: Rules = "standard") -> Response:
    """One bot's versions, and its current version's head-to-head records."""
    request = pb.GetBotRequest(name=name, rules=RULES.name(rules))
    return JSONResponse(document(context.client.GetBot(request)))


@_get("/tournaments", schemas.list_of(pb.Tournament))
def tournaments(context: Context) -> Response:
    """Every tournament and its progress, newest first."""
    found = context.client.ListTournaments(pb.ListTournamentsRequest()).tournaments
    return JSONResponse(documents(found))


@_get("/tournaments/{id}", schemas.TOURNAMENT)
def tournament(context: Context, id: _Id) -> Response:
    """Standings, the crosstable, and ratings from this tournament alone."""
    results = context.client.GetTournament(pb.GetTournamentRequest(id=id))
    return JSONResponse(tournament_document(results))


@_get("/matches", schemas.list_of(pb.Match))
def matches(
    context: Context,
    tournament: Annotated[str, Query(description="Only this tournament's.")] = "",
    bot: Annotated[str, Query(description="Only this bot's.")] = "",
    opponent: Annotated[str, Query(description="Only those against this bot.")] = "",
    before: Annotated[str, Query(description="For the next page: the last id that you got.")] = "",
    limit: Annotated[int, Query(ge=1, le=_MAX_MATCHES, description="At most 1,000.")] = 100,
) -> Response:
    """Finished matches, newest first."""
    found = context.client.matches(
        tournament=tournament, bot=bot, opponent=opponent, before=before, limit=limit
    )
    return JSONResponse(documents(found))


async def _in_a_worker(context: RequestContext, job: workers.Job, id: str, *hand: int) -> Response:
    # This also checks the visitor's rights.
    match = (await run_in_threadpool(context.client.record, id, limit=0)).match
    if hand and hand[0] >= sum(match.hands_won):
        raise NotFound(f"match {match.id} has no hand {hand[0]}")
    pool, credentials = context.request.app.state.workers, context.credentials(context.token)
    # With the names, since a purge changes them.
    answer = await pool.run(credentials, job, match.id, *hand, names=tuple(match.bots))
    return Response(answer, media_type="application/json")


@_get("/matches/{id}", schemas.RECORD)
async def record(context: Context, id: _Id) -> Response:
    """A finished match with all its cards, which `gwhist verify` can check."""
    return await _in_a_worker(context, workers.whole_record, id)


@_get("/matches/{id}/verification", schemas.VERDICT)
async def verification(context: Context, id: _Id) -> Response:
    """Whether its deals follow from its key, and its results from the rules."""
    return await _in_a_worker(context, workers.verdict, id)


@_get("/matches/{id}/hands/{hand}/review", schemas.REVIEW)
async def review(context: Context, id: _Id, hand: _Hand) -> Response:
    """One hand's stage two against perfect play, and its stage one by the champion's estimates.

    `chances` has the first bot's chance after the deal and after each trick, before and after the
    luck of the draw. The answer is null for a forfeited hand.
    """
    return await _in_a_worker(context, workers.review, id, hand)


@_get("/matches/{id}/hands/{hand}/mistakes", schemas.MISTAKES)
async def mistakes(context: Context, id: _Id, hand: _Hand) -> Response:
    """Those of stage two, in the hundred hands from this one."""
    return await _in_a_worker(context, workers.mistakes, id, hand)
