"""gwhist report"""

import asyncio
import os
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_note, print_result
from gwhist_server.concurrency.tasks import cancel_and_wait
from gwhist_server.hosting.child import Child
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.format import MAX_HANDS
from gwhist_server.model.text import counted
from gwhist_server.rpc.client import Client
from gwhist_server.web.report import as_reported, write_overview

_REVIEWS_BY_DEFAULT = 5_000
"""Hands in all, which is about two minutes of one core."""
_REMARK_EVERY = 200


def report(
    client: Client,
    tournament: options.Latest = "",
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="NEW-FOLDER", help="Default: gwhist-report-ID."),
    ] = None,
    review: Annotated[
        int | None,
        Option(
            min=0,
            metavar="HANDS",
            help="Mark mistakes in this many hands of each match. "
            f"Default: as many as make {_REVIEWS_BY_DEFAULT:,} in all.",
        ),
    ] = None,
) -> None:
    """Write a tournament as web pages, replays included, that open from disk or any web host."""
    results = client.GetTournament(pb.GetTournamentRequest(id=tournament))
    folder = output or Path(f"gwhist-report-{results.tournament.id}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ArenaError(f"{folder} exists already: remove it, or name another with --output")
    matches = client.matches(tournament=results.tournament.id)
    if review is None:
        review = min(MAX_HANDS, _REVIEWS_BY_DEFAULT // max(1, len(matches)))
        if any(sum(match.hands_won) > review for match in matches):
            print_note(
                f"Marking mistakes in {counted(review, 'hand')} of each match: see --review."
            )
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The folder appears whole or not at all.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".gwhist-") as scratch:
        draft = Path(scratch, "report")
        write_overview(draft, results, matches, review)
        asyncio.run(_write_replays(client, draft, results, matches, review))
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    print_result(f"Wrote {counted(len(matches), 'match', 'matches')}. Open {folder / 'index.html'}")


async def _write_replays(
    client: Client,
    folder: Path,
    results: pb.GetTournamentResponse,
    matches: list[pb.Match],
    review: int,
) -> None:
    numbered = enumerate(matches, 1)

    async def write_some(child: Child) -> None:
        for done, match in numbered:
            record = client.record_when_allowed(match.id)
            as_reported(record.match, results)
            await child.call(folder, record.SerializeToString(), review)
            if done % _REMARK_EVERY == 0:
                print_note(f"{done:,} of {len(matches):,} replays")

    cores = min(os.cpu_count() or 1, 32)
    children = [Child("gwhist_server.web.report:write_replay") for _ in range(cores)]
    tasks = [asyncio.create_task(write_some(child)) for child in children]
    try:
        await asyncio.gather(*tasks)
    finally:
        await cancel_and_wait(tasks)
        await asyncio.gather(*(child.stop() for child in children))
