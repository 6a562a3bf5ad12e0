"""Prints a tournament's results."""

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.options import Output
from gwhist_server.cli.output.console import print_csv, print_json, print_result, print_table
from gwhist_server.cli.output.errors import describe_fault
from gwhist_server.cli.output.pairings import print_bracket, print_gauntlet
from gwhist_server.cli.output.ratings import print_board
from gwhist_server.model.text import percent
from gwhist_server.rpc import descriptions as words
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.documents import Document, document, documents, tournament_document

_WIDEST_CROSSTABLE = 30
_MAX_FAULTS_SHOWN = 10
_COLUMNS = (
    "place name team version points won drawn lost hands_won hands faults rating mu sigma "
    "chance_first best_place worst_place state"
)
_LAST_COLUMNS = "score", "score_low", "score_high", "remote", "marked"
_NUMBERS = ">W-D-L", ">Hands won", ">Win rate", ">Best", ">Range"


def report(client: Client, tournament_id: str, output: Output) -> list[pb.Match]:
    """Returns the matches that the arena could not play."""
    results = client.GetTournament(pb.GetTournamentRequest(id=tournament_id))
    matches = client.matches(tournament=results.tournament.id)
    if output.as_json:
        print_json(tournament_document(results) | {"matches": documents(matches)})
    elif output.as_csv:
        _print_csv(results)
    else:
        print_result()
        _print_standings(results)
        if results.tournament.pairing == pb.PAIRING_GAUNTLET:
            print_gauntlet(results)
        elif results.bracket:
            print_bracket(results)
        elif results.standings:
            print_result()
            _print_crosstable(results)
        if results.ratings:
            print_result()
            print_board(results.ratings, "Ratings from this tournament")
        if results.surprises:
            print_result(f"\n{words.SURPRISES}", "bold")
            print_result("\n".join(map(words.surprise_words, results.surprises)))
        _print_faults(matches)
    return [
        match for match in matches if match.outcome == pb.OUTCOME_NOT_PLAYED and not match.voided
    ]


def _print_csv(results: pb.GetTournamentResponse) -> None:
    rated = {row.name: document(row) for row in results.ratings}
    unrated, state = dict.fromkeys(("rating", "mu", "sigma")), document(results.tournament)["state"]
    rows, more = [], {}
    for row in results.standings:
        best, worst = row.place_range
        more = _pairing_columns(results, row)
        places = {"best_place": best, "worst_place": worst, "state": state}
        places["score_low"], places["score_high"] = row.score_interval
        rows.append(document(row) | rated.get(row.name, unrated) | places | more)
    print_csv(rows, [*_COLUMNS.split(), *more, *_LAST_COLUMNS])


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


def _print_standings(results: pb.GetTournamentResponse) -> None:
    standings, tournament = results.standings, results.tournament
    team = ["Team"] if any(row.team for row in standings) else []
    title = f"Standings of {tournament.name}" if tournament.name else "Standings"
    if tournament.state != pb.TOURNAMENT_STATE_FINISHED:
        progress = f"{tournament.matches_done:,} of {tournament.matches_total:,} matches"
        title += f" ({document(tournament)['state']}, after {progress})"

    def figures(row: pb.Standing) -> dict[str, str]:
        heading, value = words.placing(results, row)
        found = {f">{heading}": value}
        if tournament.placed_by == pb.PLACED_BY_SCORE:
            found[">95% interval"] = words.interval_words(row.score_interval)
        return found | {">Points": f"{row.points:g}"}

    print_table(
        [">Place", "Bot", *team, *figures(pb.Standing()), *_NUMBERS, ""],
        (
            [
                str(row.place),
                row.name,
                *([row.team] if team else []),
                *figures(row).values(),
                f"{row.won}-{row.drawn}-{row.lost}",
                f"{row.hands_won:,}",
                percent(row.hands_won, row.hands),
                words.chance_words(row.chance_first),
                words.range_words(row.place_range),
                ", ".join(words.bot_tags(row, standings)),
            ]
            for row in standings
        ),
        title,
    )
    print_result(f"{words.placing_words(tournament)}\n{words.CHANCES}", "dim")
    for line in filter(None, [words.podium_words(results), *words.notices(results)]):
        print_result(line, "bold")


def _print_crosstable(results: pb.GetTournamentResponse) -> None:
    names, table = [row.name for row in results.standings], results.crosstable
    if len(names) > _WIDEST_CROSSTABLE:
        print_result(
            f"The crosstable of {len(names)} bots is too wide to print: --json has it.", "dim"
        )
        return
    is_narrow = sum(len(name) + 2 for name in names) < 64

    def cell(row: int, column: int) -> str:
        if not table[row].matches[column]:
            return "·" if row == column else words.walkover_words(table, row, column) or "-"
        won = table[row].hands_won[column]
        return f"{won}-{table[column].hands_won[row]}" if is_narrow else str(won)

    print_table(
        ["", *(f">{name if is_narrow else n + 1}" for n, name in enumerate(names))],
        (
            [
                name if is_narrow else f"{row + 1:>2} {name}",
                *(cell(row, n) for n in range(len(names))),
            ]
            for row, name in enumerate(names)
        ),
        "Crosstable: hands won by the row against the column",
    )


def _print_faults(matches: list[pb.Match]) -> None:
    # One line for each bot and kind: a broken bot fails in the same way against everyone.
    examples: dict[tuple[str, int], tuple[pb.Match, pb.Fault]] = {}
    for match in reversed(matches):
        for fault in () if match.voided else match.faults:
            first = pb.Fault(bot=fault.bot, kind=fault.kind, detail=fault.detail)
            examples.setdefault((fault.bot, fault.kind), (match, first))[1].hands += fault.hands
    unrated = (m for m in matches if m.outcome == pb.OUTCOME_PLAYED and not (m.rated or m.hidden))
    if any(unrated):
        print_result(
            "Some of these matches are corrected or repeat seeded deals: `ratings` omits them.",
            "dim",
        )
    print_result()
    if examples:
        print_result("Faults", "bold")
        for match, fault in list(examples.values())[:_MAX_FAULTS_SHOWN]:
            print_result(f"{describe_fault(fault)}\n  See `gwhist logs {match.id}`.")
        if len(examples) > _MAX_FAULTS_SHOWN:
            print_result("`gwhist matches` lists the rest.")
    elif matches:
        print_result(f"Next: `gwhist matches`, or `gwhist replay {matches[0].id} --hand 0`.", "dim")
