"""The page for newcomers, and the wheels that it has them install. Both are open to everyone."""

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

import gwhist
from gwhist_server.model.errors import NotFound
from gwhist_server.model.release import install_command, wheels_in
from gwhist_server.web.context import Context

router = APIRouter()


@router.get("/start")
@router.get("/wheels/")
def start(context: Context) -> Response:
    """pip finds the wheels by their links on it."""
    url, names = context.request.url, [wheel.name for wheel in wheels_in(context.config.wheels)]
    wheels_url = f"{url.scheme}://{url.netloc}{context.request.state.root}/wheels/"
    command = install_command(wheels_url, gwhist.__version__)
    return context.page("start.html", wheels=names, command=command)


@router.get("/wheels/{name}")
def wheel(context: Context, name: str) -> Response:
    for found in wheels_in(context.config.wheels):
        if found.name == name:
            return FileResponse(found)
    raise NotFound("this arena has no such wheel")
