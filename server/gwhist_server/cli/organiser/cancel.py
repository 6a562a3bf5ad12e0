"""gwhist cancel and gwhist void"""

from typing import Annotated

from typer import Argument

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.output.console import say
from gwhist_server.cli.target import Target, on_an_arena

_Id = Annotated[str, Argument(metavar="ID", help="From `gwhist tournaments`.")]


@on_an_arena
def cancel(tournament: _Id, *, target: Target) -> None:
    """Stop a tournament for good. Its finished matches still count."""
    with target.connect(only_looking=True) as client:
        stopped = client.CancelTournament(pb.CancelTournamentRequest(id=tournament)).tournament
    say(f"Cancelled tournament {stopped.id}. `gwhist void` would also unrate its matches.")


@on_an_arena
def void(tournament: _Id, *, target: Target) -> None:
    """Take a tournament's matches out of the ratings, for good. Their replays stay."""
    with target.connect(only_looking=True) as client:
        stopped = client.VoidTournament(pb.VoidTournamentRequest(id=tournament)).tournament
    say(f"Voided tournament {stopped.id}.")
