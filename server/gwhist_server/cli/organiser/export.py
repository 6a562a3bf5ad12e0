"""gwhist export"""

import json
from typing import Annotated

from typer import Option

from gwhist_server.cli.output.console import write
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.rpc.documents import record_document


@on_an_arena
def export(
    tournament: Annotated[
        str, Option(metavar="ID", help="Only this tournament's.", show_default=False)
    ] = "",
    *,
    target: Target,
) -> None:
    """Print every match record as JSON Lines, oldest first."""
    with target.connect(only_looking=True) as client:
        for match in reversed(client.matches(tournament=tournament)):
            record = record_document(client.record(match.id))
            if not write(json.dumps(record, separators=(",", ":"))):
                break
