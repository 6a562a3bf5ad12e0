"""Prints a leaderboard, or one bot's record."""

from collections.abc import Sequence
from itertools import groupby

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.output.console import print_result, print_table
from gwhist_server.model.text import percent, tags

_NUMBERS = [">Rating", ">μ ± σ", ">Hands", ">Win rate", ">Faults"]


def _numbers(row: pb.Rating) -> list[str]:
    return [
        f"{row.rating:.2f}",
        f"{row.mu:.2f} ± {row.sigma:.2f}",
        f"{row.hands:,}",
        percent(row.hands_won, row.hands),
        str(row.faults),
    ]


def print_board(rows: Sequence[pb.Rating], title: str) -> None:
    if not rows:
        print_result("No rated matches yet: play some with `gwhist tournament`.")
        return
    team = ["Team"] if any(row.team for row in rows) else []
    groups = [list(members) for _, members in groupby(rows, lambda row: row.group)]
    several = sum(group[0].group > 0 for group in groups) > 1
    for group in groups:
        if not group[0].group:
            title = "New versions, not rated yet"
        elif several:
            title = f"{title.partition(':')[0]}: group {group[0].group}"
        below = [row.name for row in group[1:]] + [""]
        print_table(
            [">Rank", "Bot", *team, *_NUMBERS, ""],
            (
                [
                    str(row.rank or "-"),
                    row.name,
                    *([row.team] if team else []),
                    *_numbers(row),
                    _note(row, name),
                ]
                for row, name in zip(group, below, strict=True)
            ),
            title,
        )
        if group is not groups[-1]:
            print_result()
    print_result("Rating is μ − 3σ: a skill that the bot almost surely has.", "dim")
    if any(row.close_to_next for row in rows):
        print_result(
            "≈ marks neighbours that these results cannot tell apart: play more hands.", "dim"
        )
    if any(row.provisional for row in rows):
        print_result("A provisional bot has met too few of the others.", "dim")
    if several:
        print_result(
            "No chain of matches links the groups, so their ratings do not compare.", "dim"
        )


def _note(row: pb.Rating, name_below: str) -> str:
    return tags(
        (f"≈ {name_below}", row.close_to_next),
        ("provisional", row.provisional),
        ("remote", row.remote),
    )


def print_bot(bot: pb.GetBotResponse) -> None:
    is_split = len({version.group for version in bot.versions} - {0}) > 1
    print_table(
        ["Version", "Since", *_NUMBERS, *([">Group"] if is_split else []), ""],
        (
            [
                version.version,
                version.created_at[:10],
                *(
                    _numbers(version.rating)
                    if version.HasField("rating")
                    else ["-"] * len(_NUMBERS)
                ),
                *([str(version.group or "-")] if is_split else []),
                "current" if version.current else "",
            ]
            for version in bot.versions
        ),
        f"Versions of {bot.name}" + (f" (team {bot.team})" if bot.team else ""),
    )
    if bot.status in ("withdrawn", "disqualified"):
        print_result(f"It is {bot.status}, and not on the leaderboard.", "bold")
    if is_split:
        print_result(
            "No chain of matches links these groups, so their ratings do not compare: "
            "play the versions in one tournament, as NAME@VERSION.",
            "bold",
        )
    if not bot.head_to_head:
        print_result(
            f"Version {bot.version} has no rated match: see `gwhist matches --bot {bot.name}`.",
            "dim",
        )
    else:
        print_result()
        print_table(
            ["Opponent", "Version", ">Matches", ">Hands", ">Win rate", ">Predicted"],
            (
                [
                    row.opponent,
                    row.version,
                    str(row.matches),
                    f"{row.hands_won}-{row.hands - row.hands_won}",
                    percent(row.hands_won, row.hands),
                    percent(row.predicted, 1),
                ]
                for row in bot.head_to_head
            ),
            f"Version {bot.version}, head to head",
        )
