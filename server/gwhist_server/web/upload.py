"""Passes an uploaded file on to the arena, which does all the checking."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress

from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from gwhist._internal.channel import Access
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.hosting.bundle import chunks_of
from gwhist_server.hosting.cleanup import temporary_root
from gwhist_server.model.errors import OverLimit
from gwhist_server.model.limits import MAX_SUBMISSIONS_AT_ONCE, MAX_UPLOAD_S
from gwhist_server.rpc.client import Client
from gwhist_server.web.context import CSRF_FIELD, RequestContext

_uploads: Counter[str] = Counter()


async def forward_upload(context: RequestContext, typed: dict[str, str]) -> pb.SubmitBotResponse:
    """The call to the arena begins before the body is read, because the deadline goes by that.

    `typed` gets the form's name, for a page that shows the form again.
    """
    arena, checked = context.client, Future[FormData]()
    me = await run_in_threadpool(arena.GetIdentity, pb.GetIdentityRequest())
    # A connection of its own: one carries 64 calls, and more than that may be waiting for trials.
    with _counted(me.team), Access(context.config.arena).open_channel() as channel:
        call = Client(channel, context.token).SubmitBot.future(_requests(checked))
        try:
            temporary_root()  # A large body is spooled there.
            async with asyncio.timeout(MAX_UPLOAD_S):
                form = await context.request.form(max_files=1, max_fields=4)
            try:
                context.check_csrf(form.get(CSRF_FIELD))
                typed["name"] = str(form.get("name", ""))
                checked.set_result(form)
                return await run_in_threadpool(call.result)
            finally:
                await form.close()
        finally:
            call.cancel()
            checked.cancel()


def _requests(checked: Future[FormData]) -> Iterator[pb.SubmitBotRequest]:
    with suppress(CancelledError):
        form = checked.result()
        upload, name = form.get("file"), str(form.get("name", "")).strip()
        file_name = getattr(upload, "filename", "") or "no file"
        yield pb.SubmitBotRequest(name=name, file_name=file_name)
        if isinstance(upload, UploadFile):
            yield from (pb.SubmitBotRequest(chunk=chunk) for chunk in chunks_of(upload.file))


@contextmanager
def _counted(team: str) -> Iterator[None]:
    """The arena has the same limit, but would refuse only once the body had been stored here."""
    if _uploads[team] >= MAX_SUBMISSIONS_AT_ONCE:
        raise OverLimit(
            f"your team has {MAX_SUBMISSIONS_AT_ONCE} submissions waiting: let one end first"
        )
    _uploads[team] += 1
    try:
        yield
    finally:
        _uploads[team] -= 1
        if not _uploads[team]:
            del _uploads[team]
