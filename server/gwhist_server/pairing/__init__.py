"""Who meets whom, and in what order they finish. Pure: a field and results in, fixtures out."""

from gwhist_server.model.tournament import Tournament
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.gauntlet import Gauntlet
from gwhist_server.pairing.knockout import Knockout
from gwhist_server.pairing.podium import Podium
from gwhist_server.pairing.round_robin import RoundRobin

PAIRINGS: dict[str, type[Pairing]] = {
    "round_robin": RoundRobin,
    "gauntlet": Gauntlet,
    "podium": Podium,
    "knockout": Knockout,
}
"""Those that a tournament can have, by the name that is stored."""


def pairing_of(tournament: Tournament) -> Pairing:
    return PAIRINGS[tournament.pairing](
        cycles=tournament.cycles,
        format=tournament.format,
        placed_by=tournament.placed_by,
        **tournament.options,
    )
