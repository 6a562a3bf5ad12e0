"""The pages that show results."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from gwhist._internal.wire import RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import NotFound
from gwhist_server.model.format import MAX_HANDS
from gwhist_server.web.context import Context, describe_error
from gwhist_server.web.links import HANDS_ON_A_PAGE
from gwhist_server.web.pages.api import Rules
from gwhist_server.web.replay import replay_values, verdict_on

_MATCHES_ON_A_PAGE = 100
_LATEST_MATCHES = 12

router = APIRouter()


@router.get("/")
def leaderboard(context: Context, rules: Rules = "standard") -> Response:
    client = context.client
    ratings = client.GetRatings(pb.GetRatingsRequest(rules=RULES.name(rules))).ratings
    entrants = {bot.name: bot for bot in client.ListBots(pb.ListBotsRequest()).bots}
    return context.page(
        "leaderboard.html",
        rules=rules,
        ratings=ratings,
        entrants=entrants,
        unrated=sorted(entrants.keys() - {row.name for row in ratings}, key=str.lower),
        tournaments=client.ListTournaments(pb.ListTournamentsRequest()).tournaments,
    )


@router.get("/tournaments")
def tournaments(context: Context) -> Response:
    found = context.client.ListTournaments(pb.ListTournamentsRequest()).tournaments
    return context.page("tournaments.html", tournaments=found)


@router.get("/tournaments/{id}")
def tournament(
    context: Context, id: str, first_row: Annotated[int, Query(alias="from", ge=1)] = 1
) -> Response:
    client = context.client
    results = client.GetTournament(pb.GetTournamentRequest(id=id, without_ratings=True))
    return context.page(
        "tournament.html",
        results=results,
        first_row=min(first_row, len(results.standings) or 1),
        latest=client.matches(tournament=id, limit=_LATEST_MATCHES),
    )


@router.get("/tournaments/{id}/ratings")
def tournament_ratings(context: Context, id: str) -> Response:
    results = context.client.GetTournament(pb.GetTournamentRequest(id=id))
    return context.page("tournament_ratings.html", results=results)


@router.get("/tournaments/{id}/stage")
def stage(context: Context, id: str) -> Response:
    client = context.client
    results = client.GetTournament(pb.GetTournamentRequest(id=id, without_ratings=True))
    results.ClearField("crosstable")
    is_organiser = client.GetIdentity(pb.GetIdentityRequest()).organiser
    return context.page("stage.html", results=results, is_organiser=is_organiser)


@router.get("/bots/{name}")
def bot(context: Context, name: str, rules: Rules = "standard") -> Response:
    client = context.client
    return context.page(
        "bot.html",
        rules=rules,
        bot=client.GetBot(pb.GetBotRequest(name=name, rules=RULES.name(rules))),
        entrants={entrant.name: entrant for entrant in client.ListBots(pb.ListBotsRequest()).bots},
        latest=client.matches(bot=name, limit=_LATEST_MATCHES),
    )


@router.get("/matches")
def matches(
    context: Context,
    tournament: str = "",
    bot: str = "",
    opponent: str = "",
    rated: Literal["", "standard", "free"] = "",
    before: str = "",
) -> Response:
    typed = {"tournament": tournament.strip(), "bot": bot.strip(), "opponent": opponent.strip()}
    found, problem = [], ""
    try:
        found = context.client.matches(
            **typed, rated_under=RULES.name(rated), before=before, limit=_MATCHES_ON_A_PAGE + 1
        )
    except NotFound as error:
        problem = describe_error(error)
    return context.page(
        "matches.html",
        chosen={key: value for key, value in (typed | {"rated": rated}).items() if value},
        matches=found[:_MATCHES_ON_A_PAGE],
        has_older=len(found) > _MATCHES_ON_A_PAGE,
        problem=problem,
    )


@router.get("/matches/{id}")
def match(
    context: Context, id: str, hand: Annotated[int, Query(ge=0, le=MAX_HANDS)] = 0
) -> Response:
    first = hand - hand % HANDS_ON_A_PAGE
    record = context.client.record(id, first_hand=first, limit=HANDS_ON_A_PAGE)
    total = sum(record.match.hands_won)
    if hand and hand >= total:
        raise NotFound(f"match {record.match.id} has no hand {hand}")
    values = replay_values(record, list(record.hands), first, {})
    # For a longer match the page asks, once it is shown.
    verdict = verdict_on(record) if total <= HANDS_ON_A_PAGE else None
    may_void = context.is_staff and context.client.GetIdentity(pb.GetIdentityRequest()).organiser
    return context.page("match.html", verdict=verdict, may_void=may_void, **values)


@router.get("/api")
def to_api_docs() -> Response:
    return RedirectResponse("/api/docs")


@router.get("/api/docs")
def api_docs(context: Context) -> Response:
    return context.page("api.html", api=context.request.app.openapi())
