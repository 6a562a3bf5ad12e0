"""gwhist review"""

from typing import Annotated

from typer import Option

from gwhist_server.analysis.review import TRICKS_TO_WIN, review_document
from gwhist_server.analysis.stage_one import doubtful_plays
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_table, say
from gwhist_server.cli.output.progress import with_progress
from gwhist_server.cli.results.replay import check_hand_number, side_named
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.model.text import counted
from gwhist_server.rpc.descriptions import luck_words
from gwhist_server.rpc.documents import Document, document

_MAX_LISTED = 30
_MAX_ESTIMATES = 15


@on_an_arena
def review(
    match: options.MatchId,
    hand: Annotated[int | None, Option(help="Only this hand. The first is 0.")] = None,
    bot: Annotated[
        str | None, Option("--as", metavar="BOT", help="Only this bot's mistakes.")
    ] = None,
    every: Annotated[bool, Option("--all", help="List every mistake, however many.")] = False,
    no_estimates: Annotated[
        bool, Option("--no-estimates", help="Leave out stage one, which takes most of the time.")
    ] = False,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """List the plays that cost a trick in stage two, and the doubtful ones of stage one."""
    with target.connect(only_looking=True) as client:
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
        reviewed["mistakes"] = [one for one in reviewed["mistakes"] if one["side"] in sides]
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
        _print_stage_one([one for reviewed in hands for one in reviewed["stage_one"]], every)
    _print_mistakes([one for reviewed in hands for one in reviewed["mistakes"]], every)
    _print_totals(totals, len(hands), len(numbers) - len(hands))
    if luck := luck_words(record.match, sides[0]):
        say(f"Over the match, {luck}.")


def _totals(hands: list[Document], side: int) -> Document:
    outcomes = [
        (one["tricks_earned"][side] >= TRICKS_TO_WIN, one["winner"] == side) for one in hands
    ]
    mistakes = [mistake for one in hands for mistake in one["mistakes"]]
    earned = sum(one["tricks_earned"][side] for one in hands)
    thrown = sum(one["tricks_lost"] for one in mistakes if one["side"] == side)
    given = sum(one["tricks_lost"] for one in mistakes) - thrown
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
        say("The champion's estimates find little to change in stage one.\n")
        return
    worst = sorted(plays, key=lambda one: -one["estimated_loss"])
    shown = worst if every else worst[:_MAX_ESTIMATES]
    columns = "hand", "trick", "bot", "face_up", "led", "played", "preferred"
    print_table(
        [">Hand", ">Trick", "Bot", "Face up", "Led", "Played", "Champion", ">Estimated cost"],
        (
            [
                *("-" if one[key] is None else str(one[key]) for key in columns),
                f"about {one['estimated_loss']:.0%}",
            ]
            for one in shown
        ),
        "Doubtful plays in stage one (estimates)",
    )
    say("The cost is in the chance of the hand, judged only on what that player could know.", "dim")
    if len(shown) < len(plays):
        say(f"These are the worst {len(shown)} of {len(plays):,}: --all lists the rest.", "dim")
    say()


def _print_mistakes(mistakes: list[Document], every: bool) -> None:
    if not mistakes:
        say("No stage-two play gave anything away.\n")
        return
    worst = sorted(mistakes, key=lambda one: (not one["lost_the_hand"], -one["tricks_lost"]))
    shown = worst if every else worst[:_MAX_LISTED]
    print_table(
        [">Hand", ">Trick", "Bot", "Played", "Better", "Gave away"],
        (
            [
                *map(str, (one["hand"], one["trick"], one["bot"], one["played"])),
                " ".join(one["better"]),
                counted(one["tricks_lost"], "trick") + ", and the hand" * one["lost_the_hand"],
            ]
            for one in sorted(shown, key=lambda one: (one["hand"], one["trick"]))
        ),
        "Mistakes in stage two",
    )
    if len(shown) < len(mistakes):
        say(f"These are the worst {len(shown)} of {len(mistakes):,}: --all lists the rest.", "dim")
    say()


def _print_totals(totals: list[Document], reviewed: int, forfeited: int) -> None:
    print_table(
        ["Bot", "", ">Stage one earned", ">Threw away", ">Was given", ">Won"],
        (
            [one["bot"], unit, *(f"{count:,}" for count in one[unit].values())]
            for unit in ("hands", "tricks")
            for one in totals
        ),
        f"Where the result of {counted(reviewed, 'hand')} came from",
    )
    say("Earned is what perfect play by both would have made of the cards after stage one.", "dim")
    if forfeited:
        say(f"{counted(forfeited, 'forfeited hand')} left out.", "dim")
