"""The organiser's pages, which staff see without their forms."""

from base64 import b64encode
from collections import defaultdict
from pathlib import PureWindowsPath
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import ArenaError, Forbidden, NotFound, Unauthenticated
from gwhist_server.model.names import slug
from gwhist_server.model.text import quoted
from gwhist_server.rpc.client import with_file
from gwhist_server.web.context import Context, RequestContext, describe_error
from gwhist_server.web.pages.organiser_actions import ACTIONS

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
        context.check_csrf(form.get("csrf_token"))
        typed = defaultdict(str, {key: v for key, v in form.items() if isinstance(v, str)})
        file = form.get("file")
        if isinstance(file, UploadFile):
            return _Sent(typed, file.filename or "", await file.read())
        return _Sent(typed, "", b"")


Sent = Annotated[_Sent, Depends(_sent)]


def _page(
    context: RequestContext, status: int = 200, team: str = "", assignment: str = "", **outcome: Any
) -> Response:
    client = context.client
    known, me = client.ListTeams(pb.ListTeamsRequest()), client.GetIdentity(pb.GetIdentityRequest())
    values = {"me": me, "done": "", "problem": "", "typed": {}, "marks": None} | outcome
    if assignment:
        (shown,) = client.ListAssignments(pb.ListAssignmentsRequest(name=assignment)).assignments
        grades = client.GetGrades(iter([pb.GetGradesRequest(assignment=assignment)]))
        every = client.ListTournaments(pb.ListTournamentsRequest()).tournaments
        runs = [
            run
            for run in every
            if run.hidden and run.name == shown.name and run.state == pb.TOURNAMENT_STATE_UNFINISHED
        ]
        return context.page(
            "organiser/assignment.html",
            status,
            assignment=shown,
            grades=grades,
            runs=runs,
            **values,
        )
    if team:
        found = next((t for t in known.teams if t.name.casefold() == team.casefold()), None)
        if found is None:
            raise NotFound(f"there is no team {quoted(team)}")
        history = client.history(found.name)[::-1]
        return context.page(
            "organiser/team.html", status, team=found, history=history[: 4 * _LATEST], **values
        )
    tournaments = client.ListTournaments(pb.ListTournamentsRequest()).tournaments[:_LATEST]
    corrections = client.ListCorrections(pb.ListCorrectionsRequest()).corrections[::-1][:_LATEST]
    return context.page(
        "organiser/index.html",
        status,
        known=known,
        assignments=client.ListAssignments(pb.ListAssignmentsRequest()).assignments,
        tournaments=tournaments,
        corrections=corrections,
        **values,
    )


@router.get("")
def page(context: Context, team: str = "", assignment: str = "") -> Response:
    return _page(context, team=team, assignment=assignment)


def _headings(typed: defaultdict[str, str]) -> list[str]:
    return list(filter(str.strip, typed["headings"].split(";")))


@router.post("/roster")
def roster(context: Context, sent: Sent) -> Response:
    typed, dry_run = sent.typed, sent.typed["step"] != "import"
    first = pb.ImportRosterRequest(
        file_name=sent.file_name or "the file",
        column=typed["column"],
        group_prefix=typed["prefix"],
        headings=_headings(typed),
        drop_missing=bool(typed["drop_missing"]),
        allow_similar=bool(typed["allow_similar"]),
        dry_run=dry_run,
    )
    try:
        done = context.client.ImportRoster(with_file(first, sent.data))
    except ArenaError as error:
        return context.page("organiser/roster.html", problem=describe_error(error))
    return context.page("organiser/roster.html", problem="", done=done, dry_run=dry_run)


@router.post("/marks")
def marks(context: Context, sent: Sent) -> Response:
    first = pb.GetMarksRequest(
        tournament=sent.typed["id"],
        unfinished=bool(sent.typed["unfinished"]),
        format=pb.MARKS_FORMAT_SPREADSHEET,
        file_name=sent.file_name,
        headings=_headings(sent.typed),
    )
    try:
        found = context.client.GetMarks(with_file(first, sent.data))
    except ArenaError as error:
        return _page(context, 400, problem=describe_error(error), typed=sent.typed)
    return _download(context, sent, f"marks-{slug(first.tournament)}", found)


@router.post("/gradebook")
def gradebook(context: Context, sent: Sent) -> Response:
    name, typed = sent.typed["assignment"], sent.typed
    first = pb.GetGradesRequest(
        assignment=name,
        file_name=sent.file_name or "the file",
        into=typed["into"],
        headings=_headings(typed),
    )
    try:
        found = context.client.GetGrades(with_file(first, sent.data))
    except ArenaError as error:
        return _page(context, 400, "", name, problem=describe_error(error), typed=typed)
    return _download(context, sent, f"grades-{slug(name)}", found)


def _download(
    context: RequestContext,
    sent: _Sent,
    stem: str,
    found: pb.GetMarksResponse | pb.GetGradesResponse,
) -> Response:
    name = f"{stem}.{slug(PureWindowsPath(sent.file_name).suffix or 'csv')}"
    if found.warnings:  # A download could not show them.
        file = {"name": name, "base64": b64encode(found.file).decode(), "warnings": found.warnings}
        return _page(context, assignment=sent.typed["assignment"], marks=file, typed=sent.typed)
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(found.file, media_type="application/octet-stream", headers=headers)


@router.post("/{action}")
def act(context: Context, action: str, sent: Sent) -> Response:
    if action not in ACTIONS:
        raise NotFound("there is no such form")
    team, assignment = sent.typed["team"], sent.typed["assignment"]
    try:
        done = ACTIONS[action](context.client, sent.typed)
    except (Forbidden, Unauthenticated):
        raise
    except ArenaError as error:
        return _page(
            context, 400, team, assignment, problem=describe_error(error), typed=sent.typed
        )
    return _page(context, team=team, assignment=assignment, done=done)
