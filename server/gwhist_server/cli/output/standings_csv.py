"""Prints standings for a spreadsheet."""

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.output.console import print_csv
from gwhist_server.rpc.documents import Document, document

# Programs may count columns, so a new one goes at the end.
_COLUMNS = (
    "place name team version points won drawn lost hands_won hands faults rating mu sigma "
    "chance_first best_place worst_place state"
)


def print_standings_csv(results: pb.GetTournamentResponse) -> None:
    rated = {row.name: document(row) for row in results.ratings}
    unrated, state = dict.fromkeys(("rating", "mu", "sigma")), document(results.tournament)["state"]
    rows, more = [], {}
    for row in results.standings:
        best, worst = row.place_range
        more = _pairing_columns(results, row)
        places = {"best_place": best, "worst_place": worst, "state": state}
        rows.append(rated.get(row.name, unrated) | document(row) | places | more)
    print_csv([*_COLUMNS.split(), *more], rows)


def _pairing_columns(results: pb.GetTournamentResponse, row: pb.Standing) -> Document:
    if results.HasField("podium"):
        return {"podium_chance": results.podium.chance, "podium_sure": results.podium.sure}
    columns = {}
    for versus in row.versus:
        for prefix, rate in (("", versus), ("adjusted_", versus.adjusted)):
            values = (rate.win_rate, *rate.interval) if rate.interval else (None,) * 3
            for name, value in zip(("win_rate", "low", "high"), values, strict=True):
                columns[f"{prefix}{name}_v_{versus.opponent}"] = value
    return columns
