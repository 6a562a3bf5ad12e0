"""gwhist cancel and gwhist reveal"""

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import say
from gwhist_server.cli.target import Target, on_an_arena


@on_an_arena
def cancel(tournament: options.TournamentId, *, target: Target) -> None:
    """Stop a tournament for good. Its finished matches still count."""
    with target.connect(only_looking=True) as client:
        stopped = client.CancelTournament(pb.CancelTournamentRequest(id=tournament)).tournament
    say(f"Cancelled tournament {stopped.id}. `gwhist void` would also unrate its matches.")


@on_an_arena
def reveal(tournament: options.TournamentId, *, target: Target) -> None:
    """Show a hidden tournament to everyone, and rate its matches."""
    with target.connect(only_looking=True) as client:
        shown = client.RevealTournament(pb.RevealTournamentRequest(id=tournament)).tournament
    say(f"Revealed tournament {shown.id}: see `gwhist standings {shown.id}`.")
