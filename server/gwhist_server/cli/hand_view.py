"""Prints recorded hands."""

from rich.text import Text

from gwhist import Game
from gwhist._internal.wire import FAULT_KINDS, RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.cards import show_card, show_hand
from gwhist_server.cli.matches import describe_fault
from gwhist_server.cli.output import console, print_table, say
from gwhist_server.model.documents import score_of
from gwhist_server.model.format import Format
from gwhist_server.model.record import seat_of
from gwhist_server.model.story import Step, deal_of, steps


def print_heading(record: pb.GetRecordResponse) -> None:
    match, format = record.match, Format.unpack(record.format)
    say(
        f"Match {match.id}: {' v '.join(match.bots)}, {score_of(match)} ({format.describe()})",
        "bold",
    )
    for line in filter(None, [*map(describe_fault, match.faults), match.note]):
        say(line)


def print_hand(record: pb.GetRecordResponse, number: int, side: int | None) -> None:
    """With a side, only what that bot was shown."""
    hand, rules = record.hands[number], RULES.word(record.format.rules)
    names = [record.match.bots[seat_of(seat, number)] for seat in (0, 1)]
    seats = [0, 1] if side is None else [seat_of(side, number)]
    game, tricks = deal_of(hand, rules), list(steps(hand, rules))
    say()
    say(f"Hand {number}: {names[1]} deals, trumps are {game.trump.symbol}", "bold")
    _print_holdings(game, names, seats)
    if stage_one := tricks[:13]:
        print_table(
            [">Trick", "Leader", "Lead", "Reply", "Winner", "Face up", "Loser draws"],
            (
                [*_row(step, names), show_card(step.face_up), _draw(step, seats)]
                for step in stage_one
            ),
        )
    if stage_two := tricks[13:]:
        say("Stage two")
        _print_holdings(stage_one[-1].after, names, seats)
        print_table(
            [">Trick", "Leader", "Lead", "Reply", "Winner", "-".join(names)],
            ([*_row(step, names), "{}-{}".format(*step.after.tricks_won)] for step in stage_two),
        )
    winner, loser = record.match.bots[hand.winner], record.match.bots[1 - hand.winner]
    if hand.forfeit:
        say(f"{winner} wins: {loser} forfeits ({FAULT_KINDS.word(hand.forfeit)}).")
    else:
        say("{} wins, {} tricks to {}.".format(winner, *sorted(tricks[-1].after.tricks_won)[::-1]))


def _print_holdings(game: Game, names: list[str], seats: list[int]) -> None:
    width = max(map(len, names))
    for seat in seats:
        console().print(Text(f"  {names[seat]:<{width}}  ") + show_hand(game.observe(seat).hand))


def _row(step: Step, names: list[str]) -> list[str | Text]:
    winner = names[step.winner] if step.reply else ""
    return [
        str(step.number),
        names[step.leader],
        show_card(step.lead),
        show_card(step.reply),
        winner,
    ]


def _draw(step: Step, seats: list[int]) -> Text:
    if step.reply is None:
        return Text("")
    return show_card(step.hidden_draw) if 1 - step.winner in seats else Text("?")
