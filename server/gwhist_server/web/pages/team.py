"""My team: uploading, practising, withdrawing and rolling back, and reading logs."""

import asyncio
from collections.abc import Callable
from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse, RedirectResponse, StreamingResponse
from starlette.datastructures import FormData, UploadFile

from gwhist._internal.channel import Access
from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.hosting.bundle import chunks_of
from gwhist_server.hosting.cleanup import temporary_root
from gwhist_server.model.errors import ArenaError, Forbidden, Unauthenticated, Unavailable
from gwhist_server.model.format import MAX_PRACTICE_HANDS
from gwhist_server.model.limits import MAX_UPLOAD_S, check_submissions_at_once
from gwhist_server.model.names import slug
from gwhist_server.model.times import now
from gwhist_server.rpc.client import Client
from gwhist_server.web.context import Context, Field, Posted, RequestContext, describe_error
from gwhist_server.web.middleware import ARENA_STOPPED, UPLOAD_PATH
from gwhist_server.web.pages.sign_in import sign_in_page

_LATEST_MATCHES = 20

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
    if not (outcome or own.pending) and own.history and own.history[0].action == "submission":
        last, text = own.history[0], own.last_log
        log, warnings = (text, []) if last.refused else ("", text.splitlines())
        outcome = {"last": last, "log": log, "warnings": warnings}
    assignments = client.ListAssignments(pb.ListAssignmentsRequest()).assignments if me.team else ()
    released = (pb.GetGradesRequest(assignment=a.name) for a in assignments if a.released)
    return context.page(
        "team.html",
        status,
        me=me,
        own=own,
        assignments=assignments,
        still_open=[
            a.name for a in assignments if not a.released and max(a.due, a.late_until) >= now()
        ],
        grades={asked.assignment: client.GetGrades(iter([asked])).grades for asked in released},
        opponents=dict.fromkeys([*BUILT_INS, *(bot.name for bot in entrants.bots)]),
        latest=_latest_matches(client, [entry.bot for entry in own.bots]),
        max_hands=MAX_PRACTICE_HANDS,
        **{"last": None, "practice": None, "problem": "", "typed": {}} | outcome,
    )


def _latest_matches(client: Client, bots: list[pb.Entrant]) -> list[pb.Match] | None:
    """None while results are closed to teams."""
    try:
        found = {
            m.id: m for bot in bots for m in client.matches(bot=bot.name, limit=_LATEST_MATCHES)
        }
    except Forbidden:
        return None
    return sorted(found.values(), key=lambda match: -int(match.id))[:_LATEST_MATCHES]


def _refused(context: RequestContext, error: ArenaError, **kept: Any) -> Response:
    return _team_page(context, 400, problem=describe_error(error), **kept)


@router.post(UPLOAD_PATH)
async def submit(context: Context) -> Response:
    # The body is read last, so that a stranger cannot make the site store anything.
    if not context.token.strip():
        raise Unauthenticated("sign in to upload a bot")
    me = await run_in_threadpool(context.client.GetIdentity, pb.GetIdentityRequest())
    # The arena has the same limit, but would refuse only once the body had been stored here.
    uploads = context.request.app.state.uploads
    check_submissions_at_once(uploads[me.team])
    uploads[me.team] += 1
    try:
        temporary_root()  # A large body is spooled there.
        async with asyncio.timeout(MAX_UPLOAD_S):
            form = await context.request.form(max_files=1, max_fields=5)
        context.check_csrf(form.get("csrf_token"))
        return await run_in_threadpool(_forward, context, form)
    finally:
        uploads[me.team] -= 1
        await context.request.close()


def _forward(context: RequestContext, form: FormData) -> Response:
    upload, name = form.get("file"), str(form.get("name", "")).strip()
    first = pb.SubmitBotRequest(name=name, file_name=getattr(upload, "filename", "") or "no file")
    first.assignment = str(form.get("assignment", ""))
    chunks = chunks_of(upload.file) if isinstance(upload, UploadFile) else ()
    requests = chain([first], (pb.SubmitBotRequest(chunk=chunk) for chunk in chunks))
    try:
        # A connection of its own: one carries 64 calls, and more may be waiting for trials.
        with Access(context.config.arena).open_channel() as channel:
            trial = context.client_with(context.token, channel).SubmitBot(requests)
    except Unavailable:
        return PlainTextResponse(ARENA_STOPPED, 503)
    except ArenaError as error:
        return _refused(context, error)
    sent = pb.HistoryEntry(bot=trial.bot.name, version=trial.bot.version, problem=trial.problem)
    sent.assignment = trial.assignment
    try:
        return _team_page(context, last=sent, log=trial.log, warnings=trial.warnings)
    except Unauthenticated:
        outcome = "refused" if trial.problem else "accepted"
        raise Forbidden(f"your upload was {outcome}, but your sign-in has ended since") from None


@router.post("/team/practice")
def practise(
    context: Posted,
    bot: Field = "",
    opponent: Field = "",
    hands: Annotated[int, Form(ge=1, le=MAX_PRACTICE_HANDS)] = 100,
) -> Response:
    typed = {"bot": bot, "opponent": opponent, "hands": hands}
    try:
        request = pb.ChallengeRequest(bot=bot, opponent=opponent, hands=hands)
        return _team_page(context, practice=context.client.Challenge(request).match, typed=typed)
    except ArenaError as error:
        return _refused(context, error, typed=typed)


@router.post("/team/withdraw")
def withdraw(context: Posted, bot: Field = "") -> Response:
    return _change(context, context.client.WithdrawBot, pb.WithdrawBotRequest(name=bot))


@router.post("/team/roll-back")
def roll_back(context: Posted, bot: Field = "", version: Field = "") -> Response:
    request = pb.RollBackBotRequest(name=bot, version=version)
    return _change(context, context.client.RollBackBot, request)


def _change(context: RequestContext, call: Callable[[Any], object], request: object) -> Response:
    try:
        call(request)
    except ArenaError as error:
        return _refused(context, error)
    return RedirectResponse("/team", 303)


@router.get("/bots/{name}/code")
def code(context: Context, name: str, version: str = "") -> Response:
    answers = context.client.DownloadBot(pb.DownloadBotRequest(name=name, version=version))
    chunks = (answer.chunk for answer in answers)
    headers = {"Content-Disposition": f'attachment; filename="{slug(name)}.zip"'}
    # The first is read here, so that a refusal is a page.
    return StreamingResponse(chain([next(chunks)], chunks), 200, headers, "application/zip")


@router.get("/team/feedback")
def feedback(context: Context, assignment: str = "", team: str = "") -> Response:
    found = context.client.GetFeedback(pb.GetFeedbackRequest(assignment=assignment, team=team))
    return context.page("feedback.html", assignment=assignment, feedback=found)


@router.get("/matches/{id}/logs")
def logs(context: Context, id: str) -> Response:
    found = context.client.GetLogs(pb.GetLogsRequest(match=id)).logs
    return context.page("logs.html", id=id, logs=found)
