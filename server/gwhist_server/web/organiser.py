"""The organiser's pages, which staff see without their forms."""

from collections import defaultdict
from pathlib import PureWindowsPath
from typing import Annotated, Any, NamedTuple

import grpc
from fastapi import APIRouter, Depends, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.marks import Marks
from gwhist_server.course.roster import read_roster
from gwhist_server.course.sheets import with_columns
from gwhist_server.files.csv_writer import csv_text
from gwhist_server.model.errors import ArenaError, Forbidden, NotFound, Unauthenticated
from gwhist_server.model.names import slug
from gwhist_server.model.text import quoted
from gwhist_server.rpc.descriptions import import_summary
from gwhist_server.web.context import CSRF_FIELD, Context, RequestContext, is_signed_out, reason_for
from gwhist_server.web.organiser_actions import ACTIONS

_LATEST = 50

router = APIRouter(prefix="/organiser")


class _Sent(NamedTuple):
    typed: defaultdict[str, str]
    file_name: str
    data: bytes


async def _sent(context: Context) -> _Sent:
    # The body is read last, so that a stranger cannot make the site store anything.
    me = await run_in_threadpool(context.client.GetIdentity, pb.GetIdentityRequest())
    if not (me.organiser or me.staff):
        raise (Forbidden if me.team else Unauthenticated)("this needs the organiser's token")
    async with context.request.form(max_files=1, max_fields=20) as form:
        context.check_csrf(form.get(CSRF_FIELD))
        typed = defaultdict(str, {key: one for key, one in form.items() if isinstance(one, str)})
        file = form.get("file")
        if isinstance(file, UploadFile):
            return _Sent(typed, file.filename or "", await file.read())
        return _Sent(typed, "", b"")


Sent = Annotated[_Sent, Depends(_sent)]


def _page(context: RequestContext, status: int = 200, team: str = "", **outcome: Any) -> Response:
    client = context.client
    known, me = client.ListTeams(pb.ListTeamsRequest()), client.GetIdentity(pb.GetIdentityRequest())
    values = {"me": me, "done": "", "problem": "", "typed": {}} | outcome
    if team:
        found = next((one for one in known.teams if one.name.casefold() == team.casefold()), None)
        if found is None:
            raise NotFound(f"there is no team {quoted(team)}")
        history = client.history(found.name)[::-1]
        return context.page(
            "organiser_team.html", status, team=found, history=history[: 4 * _LATEST], **values
        )
    tournaments = client.ListTournaments(pb.ListTournamentsRequest()).tournaments[:_LATEST]
    corrections = client.ListCorrections(pb.ListCorrectionsRequest()).corrections[::-1][:_LATEST]
    return context.page(
        "organiser.html",
        status,
        known=known,
        tournaments=tournaments,
        corrections=corrections,
        **values,
    )


@router.get("")
def page(context: Context, team: str = "") -> Response:
    return _page(context, team=team)


@router.post("/roster")
def roster(context: Context, sent: Sent) -> Response:
    typed, dry_run = sent.typed, sent.typed["step"] != "import"
    try:
        found = read_roster(sent.data, sent.file_name or "the file", typed["column"].strip())
        column = found.team_column(typed["column"].strip())
        teams = found.teams(column, typed["prefix"].strip())
        done = context.client.ImportRoster(
            found.requests(teams, individual=column is None, dry_run=dry_run)
        )
    except (ArenaError, grpc.RpcError) as error:
        return context.page("roster.html", problem=reason_for(error))
    summary = list(import_summary(found, column, teams, done, dry_run=dry_run))
    tokens = "" if dry_run else csv_text(found.with_tokens(teams, done))
    return context.page(
        "roster.html", problem="", done=done, summary=summary, dry_run=dry_run, tokens=tokens
    )


@router.post("/marks")
def marks(context: Context, sent: Sent) -> Response:
    client, typed = context.client, sent.typed
    try:
        results = client.GetTournament(
            pb.GetTournamentRequest(id=typed["id"], without_ratings=True)
        )
        found = Marks(
            results, client.ListTeams(pb.ListTeamsRequest()), unfinished=bool(typed["unfinished"])
        )
        name = f"marks-{results.tournament.id}.csv"
        if sent.file_name:
            own = read_roster(sent.data, sent.file_name)
            added = found.for_roster(own)[0]
            data = with_columns(sent.data, own.sheet, own.header_row, len(own.headings), added)
            name = f"{name[:-4]}.{slug(PureWindowsPath(sent.file_name).suffix)}"
        else:
            data = csv_text(found.as_rows()).encode("utf-8-sig")  # Without a BOM, Excel guesses.
    except ArenaError as error:
        return _page(context, 400, problem=str(error), typed=typed)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, media_type="application/octet-stream", headers=headers)


@router.post("/{action}")
def act(context: Context, action: str, sent: Sent) -> Response:
    if action not in ACTIONS:
        raise NotFound("there is no such form")
    try:
        done = ACTIONS[action](context.client, sent.typed)
    except (ArenaError, grpc.RpcError) as error:
        is_denied = isinstance(error, grpc.RpcError) and error.code().name == "PERMISSION_DENIED"
        if is_denied or is_signed_out(error):
            raise
        return _page(context, 400, sent.typed["team"], problem=reason_for(error), typed=sent.typed)
    return _page(context, team=sent.typed["team"], done=done)
