"""Prints what a gauntlet or a knockout has in place of a crosstable."""

from itertools import groupby

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.output.console import print_result, print_table
from gwhist_server.model.text import percent
from gwhist_server.rpc.descriptions import interval_words, round_name, verdict_words


def print_gauntlet(results: pb.GetTournamentResponse) -> None:
    adjusted = [">Without luck", ">95% interval"] if results.tournament.luck else []
    for column in zip(*(row.versus for row in results.standings), strict=True):
        print_result()
        print_table(
            ["Bot", ">Hands", ">Win rate", ">95% interval", *adjusted, ""],
            (
                [row.name, *_rates(versus)[: 3 + len(adjusted)], verdict_words(versus)]
                for row, versus in zip(results.standings, column, strict=True)
            ),
            f"Against {column[0].opponent}",
        )


def _rates(versus: pb.Versus) -> list[str]:
    return [
        f"{versus.hands_won:,}-{versus.hands - versus.hands_won:,}",
        percent(versus.hands_won, versus.hands),
        interval_words(versus.interval),
        percent(versus.adjusted.win_rate, versus.HasField("adjusted")),
        interval_words(versus.adjusted.interval),
    ]


def print_bracket(results: pb.GetTournamentResponse) -> None:
    rows = []
    for number, ties in groupby(results.bracket, lambda tie: tie.round):
        name = round_name(number, results.bracket[-1].round)
        rows += [["" if n else name, *_tie(tie)] for n, tie in enumerate(ties)]
    print_result()
    print_table(
        ["Round", ">Bot (seed)", "Score", "Bot (seed)", "Winner", "Matches"], rows, "Bracket"
    )


def _tie(tie: pb.Tie) -> list[str]:
    first, second = (
        f"{name} ({'disqualified' if is_out else seed})"
        if name
        else "bye"
        if tie.round == 1
        else "?"
        for name, seed, is_out in zip(tie.bots, tie.seeds, tie.disqualified, strict=True)
    )
    score = "{}-{}".format(*tie.hands_won) if any(tie.hands_won) else "-"
    score = "no play" if tie.matches and not any(tie.hands_won) else score
    score += f" in {len(tie.matches)} matches" if len(tie.matches) > 1 else ""
    is_out = tie.winner and tie.disqualified[list(tie.bots).index(tie.winner)]
    return [
        first,
        score,
        second,
        f"{tie.winner} (disqualified)" if is_out else tie.winner,
        ", ".join(tie.matches),
    ]
