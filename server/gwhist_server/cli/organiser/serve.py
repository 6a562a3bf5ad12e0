"""gwhist serve"""

import asyncio
import logging
import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.settings import DEFAULT_WEB, Audience, Settings
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_note, print_result
from gwhist_server.cli.output.errors import OLD_TOKENS
from gwhist_server.cli.target import Data, Db, Target
from gwhist_server.model.errors import NotFound
from gwhist_server.model.text import database_label
from gwhist_server.rpc.listening import credentials_for


def serve(
    workers: options.Cluster,
    listen: Annotated[
        str | None,
        Option(metavar="HOST:PORT", help=f"For bots and tools. Default: {Settings.listen}."),
    ] = None,
    web: Annotated[
        str | None,
        Option(metavar="HOST:PORT", help=f"For browsers, or `off`. Default: {DEFAULT_WEB}."),
    ] = None,
    tls_cert: Annotated[
        Path | None, Option(metavar="FILE", help="A PEM certificate chain.")
    ] = None,
    tls_key: Annotated[Path | None, Option(metavar="FILE", help="Its private key.")] = None,
    insecure: Annotated[
        bool, Option("--insecure", help="Allow plain text beyond loopback.")
    ] = False,
    results: Annotated[
        Audience | None,
        Option(case_sensitive=False, help="Who may see ratings and replays. Default: public."),
    ] = None,
    deadline: Annotated[
        str | None,
        Option(metavar="TIME", help="When teams can no longer change bots: '2030-01-31 23:59'."),
    ] = None,
    wait_s: Annotated[
        float | None,
        Option(help=f"How long to wait for an absent remote bot. Default: {Settings.wait_s}."),
    ] = None,
    jobs: Annotated[
        int | None, Option(help="Matches with hosted bots at once. Default: half the cores.")
    ] = None,
    ladder: Annotated[bool, Option("--ladder", help="Rate entrants between tournaments.")] = False,
    allow_requirements: Annotated[
        bool, Option("--allow-requirements", help="Install submissions' requirements.txt.")
    ] = False,
    no_sandbox: Annotated[
        bool, Option("--no-sandbox", help="Run submitted bots with all of this user's rights.")
    ] = False,
    settings: Annotated[
        Path | None, Option(metavar="FILE", help="Default: settings.toml in the data folder.")
    ] = None,
    data: Data = None,
    db: Db = None,
) -> None:
    """Run an arena that teams can submit and connect bots to, and its site."""
    target = Target(data, db=db)
    if settings and not settings.is_file():
        raise NotFound(f"there is no settings file {settings}")
    chosen = target.settings(
        settings,
        listen=listen,
        web=web,
        tls_cert=tls_cert,
        tls_key=tls_key,
        insecure=insecure or None,
        results=results,
        deadline=deadline,
        wait_s=wait_s,
        jobs=jobs,
        ladder=ladder or None,
        allow_requirements=allow_requirements or None,
        **vars(workers),
    )
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", force=True)
    logging.getLogger("gwhist_server").setLevel(logging.INFO)
    credentials_for(chosen)  # A mistake in them leaves no folder behind.
    is_new = not target.folder.path.exists()
    target.folder.create()
    # It may be stopped while it is starting.
    with target.folder.claim(target.folder.serve_lock), suppress(asyncio.CancelledError):
        asyncio.run(_serve_until_stopped(target.folder, chosen, settings, no_sandbox, is_new))


async def _serve_until_stopped(
    folder: DataFolder, settings: Settings, file: Path | None, no_sandbox: bool, is_new: bool
) -> None:
    # Imported only once the lock is held, so that a command started meanwhile waits for it.
    from gwhist_server.rpc.serving import serving
    from gwhist_server.web.supervisor import running_site

    stop, loop, task = asyncio.Event(), asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None
    is_up = False

    def on_signal() -> None:
        if not (is_up or stop.is_set()):
            task.cancel()
        stop.set()

    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(on_signal))
    async with (
        serving(folder, settings, no_sandbox=no_sandbox, file=file) as addresses,
        running_site(settings, addresses) as site,
    ):
        is_up = True
        if is_new:
            print_note(f"This made a new data folder, {folder.path.absolute()}.")
        if folder.restored.exists():
            print_note(OLD_TOKENS)
            folder.restored.unlink()
        security = "TLS" if settings.tls_cert else "plain text"
        store = database_label(settings.db) if settings.db else folder.path
        listening = f"Listening on {addresses.public} ({security}), with data in {store}"
        print_result(f"{listening}\nThe site is at {site}" if site else listening)
        await stop.wait()
