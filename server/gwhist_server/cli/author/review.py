"""gwhist review"""

from collections import defaultdict
from typing import Annotated

from typer import Argument, Option

from gwhist_server.analysis.review import TRICKS_TO_WIN, review_document
from gwhist_server.analysis.stage_one import doubtful_plays
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_result, print_table
from gwhist_server.cli.output.progress import with_progress
from gwhist_server.cli.results.matches import check_hand_number, side_named
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import counted
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import luck_words
from gwhist_server.rpc.documents import Document, document

_MAX_LISTED = 30
_MAX_ESTIMATES = 15


def review(
    target: Target,
    match: Annotated[str, Argument(metavar="MATCH", help="An id from `gwhist matches`.")] = "",
    tournament: Annotated[
        str,
        options.text_option("ID", "With --as: all that bot's matches in it, by kind of mistake."),
    ] = "",
    hand: options.OnlyHand = None,
    bot: Annotated[
        str | None, Option("--as", metavar="BOT", help="Only this bot's mistakes.")
    ] = None,
    every: Annotated[bool, Option("--all", help="List every mistake, however many.")] = False,
    no_estimates: Annotated[
        bool, Option("--no-estimates", help="Leave out stage one, which takes most of the time.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """List the plays that cost a trick in stage two, and the doubtful ones of stage one."""
    if bool(match) == bool(tournament) or (tournament and (not bot or hand is not None)):
        raise BadInput("give either a match, or --tournament with --as")
    with target.connect(read_only=True) as client:
        if bot and tournament:
            _review_tournament(client, tournament, bot, no_estimates, as_json)
            return
        record = client.record(match)
    sides = [side_named(record, bot)] if bot else [0, 1]
    if hand is not None:
        check_hand_number(record, hand)
    numbers = range(len(record.hands)) if hand is None else [hand]
    hands = []
    for number in with_progress(numbers, "hands reviewed"):
        played = record.match, record.hands[number], number
        if found := review_document(*played):
            doubtful = [] if no_estimates else doubtful_plays(*played, sides)
            hands.append(found | {"stage_one": doubtful})
    totals = [_totals(hands, side) | {"bot": record.match.bots[side]} for side in (0, 1)]
    for reviewed in hands:
        reviewed["mistakes"] = [play for play in reviewed["mistakes"] if play["side"] in sides]
    if as_json:
        print_json(
            {
                "id": record.match.id,
                "bots": list(record.match.bots),
                "luck": document(record.match)["luck"],
                "totals": totals,
                "hands": hands,
            }
        )
        return
    if not no_estimates:
        _print_stage_one([play for reviewed in hands for play in reviewed["stage_one"]], every)
    _print_mistakes([play for reviewed in hands for play in reviewed["mistakes"]], every)
    plays = [play for reviewed in hands for play in reviewed["stage_one"] + reviewed["mistakes"]]
    for play in () if hand is None else plays:
        print_result(f"Trick {play['trick']}, {play['bot']}: {play['position']}")
    if plays and hand is None:
        print_result("With --hand it prints each of those positions, for a test.\n", "dim")
    _print_totals(totals, len(hands), len(numbers) - len(hands))
    if luck := luck_words(record.match, sides[0]):
        print_result(f"Over the match, {luck}.")


def _review_tournament(
    client: Client, tournament: str, bot: str, no_estimates: bool, as_json: bool
) -> None:
    matches = [m for m in client.matches(tournament=tournament, bot=bot)[::-1] if not m.voided]
    by_kind: defaultdict[tuple[int, str], list[Document]] = defaultdict(list)
    for position in with_progress(range(len(matches)), "matches reviewed"):
        record = client.record_when_allowed(matches[position].id)
        side = side_named(record, bot)
        for number, hand in enumerate(record.hands):
            if found := review_document(record.match, hand, number):
                doubtful = (
                    [] if no_estimates else doubtful_plays(record.match, hand, number, [side])
                )
                for play in (p for p in doubtful + found["mistakes"] if p["side"] == side):
                    cost = play.get("estimated_loss", play.get("lost_the_hand"))
                    stage = 1 if "estimated_loss" in play else 2
                    by_kind[stage, play["kind"]].append(
                        play | {"match": record.match.id, "cost": cost}
                    )
    kinds: list[Document] = [
        {
            "stage": stage,
            "kind": kind,
            "count": len(plays),
            "hands_lost": round(sum(play["cost"] for play in plays), 1),
            "worst": max(plays, key=lambda play: (play["cost"], play.get("tricks_lost", 0))),
        }
        for (stage, kind), plays in by_kind.items()
    ]
    kinds.sort(key=lambda kind: (-kind["hands_lost"], -kind["count"]))
    if as_json:
        print_json({"bot": bot, "matches": [match.id for match in matches], "kinds": kinds})
        return
    worst = "match {match}, hand {hand}, trick {trick}"
    print_table(
        [">Stage", "It", ">Times", ">Hands lost", "The worst"],
        (
            [
                str(k["stage"]),
                k["kind"],
                str(k["count"]),
                f"{k['hands_lost']:g}",
                worst.format(**k["worst"]),
            ]
            for k in kinds
        ),
        f"The mistakes of {bot} in {counted(len(matches), 'match', 'matches')}",
    )
    print_result("Stage one's are estimates. See one with `gwhist review MATCH --hand N`.", "dim")


def _totals(hands: list[Document], side: int) -> Document:
    outcomes = [
        (hand["tricks_earned"][side] >= TRICKS_TO_WIN, hand["winner"] == side) for hand in hands
    ]
    mistakes = [mistake for hand in hands for mistake in hand["mistakes"]]
    earned = sum(hand["tricks_earned"][side] for hand in hands)
    thrown = sum(play["tricks_lost"] for play in mistakes if play["side"] == side)
    given = sum(play["tricks_lost"] for play in mistakes) - thrown
    return {
        "hands": {
            "earned": sum(was_earned for was_earned, _ in outcomes),
            "thrown_away": outcomes.count((True, False)),
            "given": outcomes.count((False, True)),
            "won": sum(won for _, won in outcomes),
        },
        "tricks": {
            "earned": earned,
            "thrown_away": thrown,
            "given": given,
            "won": earned - thrown + given,
        },
    }


def _print_stage_one(plays: list[Document], every: bool) -> None:
    if not plays:
        print_result("The champion's estimates find little to change in stage one.\n")
        return
    worst = sorted(plays, key=lambda play: -play["estimated_loss"])
    shown = worst if every else worst[:_MAX_ESTIMATES]
    columns = "hand", "trick", "bot", "face_up", "led", "played", "preferred"
    print_table(
        [">Hand", ">Trick", "Bot", "Face up", "Led", "Played", "Champion", ">Estimated cost"],
        (
            [
                *("-" if play[key] is None else str(play[key]) for key in columns),
                f"about {play['estimated_loss']:.0%}",
            ]
            for play in shown
        ),
        "Doubtful plays in stage one (estimates)",
    )
    print_result(
        "The cost is in the chance of the hand, judged only on what that player could know.", "dim"
    )
    if len(shown) < len(plays):
        print_result(
            f"These are the worst {len(shown)} of {len(plays):,}: --all lists the rest.", "dim"
        )
    print_result()


def _print_mistakes(mistakes: list[Document], every: bool) -> None:
    if not mistakes:
        print_result("No stage-two play gave anything away.\n")
        return
    worst = sorted(mistakes, key=lambda play: (not play["lost_the_hand"], -play["tricks_lost"]))
    shown = worst if every else worst[:_MAX_LISTED]
    print_table(
        [">Hand", ">Trick", "Bot", "Played", "Better", "Gave away"],
        (
            [
                *map(str, (play["hand"], play["trick"], play["bot"], play["played"])),
                " ".join(play["better"]),
                counted(play["tricks_lost"], "trick")
                + (", and the hand" if play["lost_the_hand"] else ""),
            ]
            for play in sorted(shown, key=lambda play: (play["hand"], play["trick"]))
        ),
        "Mistakes in stage two",
    )
    if len(shown) < len(mistakes):
        print_result(
            f"These are the worst {len(shown)} of {len(mistakes):,}: --all lists the rest.", "dim"
        )
    print_result()


def _print_totals(totals: list[Document], reviewed: int, forfeited: int) -> None:
    print_table(
        ["Bot", "", ">Stage one earned", ">Threw away", ">Was given", ">Won"],
        (
            [total["bot"], unit, *(f"{count:,}" for count in total[unit].values())]
            for unit in ("hands", "tricks")
            for total in totals
        ),
        f"Where the result of {counted(reviewed, 'hand')} came from",
    )
    print_result(
        "Earned is what perfect play by both would have made of the cards after stage one.", "dim"
    )
    if forfeited:
        print_result(f"{counted(forfeited, 'forfeited hand')} left out.", "dim")
