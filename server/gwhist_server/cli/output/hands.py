"""Prints recorded hands."""

from collections.abc import Iterator

from gwhist import Game
from gwhist._internal.wire import FAULT_KINDS, RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.tricks import PlayedTrick, deal_of, tricks_of
from gwhist_server.cli.output.cards import show_card, show_hand
from gwhist_server.cli.output.console import Styled, print_result, table
from gwhist_server.cli.output.errors import describe_fault
from gwhist_server.model.format import Format
from gwhist_server.model.record import seat_of
from gwhist_server.model.text import printable
from gwhist_server.rpc.descriptions import luck_words, time_words
from gwhist_server.rpc.documents import score_of


def print_heading(record: pb.GetRecordResponse, side: int | None = None) -> None:
    """With a side, without the other's faults, which may name its cards."""
    match, format = record.match, Format.unpack(record.format)
    print_result(
        f"Match {match.id}: {' v '.join(match.bots)}, {score_of(match)} ({format.describe()})",
        "bold",
    )
    faults = [fault for fault in match.faults if side is None or fault.bot == match.bots[side]]
    notes = "This match was voided." if match.voided else "", luck_words(match)
    for line in filter(None, [*notes, time_words(match), *map(describe_fault, faults), match.note]):
        print_result(line)


def hand_lines(record: pb.GetRecordResponse, number: int, side: int | None) -> Iterator[str]:
    """With a side, only what that bot was shown."""
    hand, rules = record.hands[number], RULES.word(record.format.rules)
    bots = list(map(printable, record.match.bots))
    names = [bots[seat_of(seat, number)] for seat in (0, 1)]
    seats = [0, 1] if side is None else [seat_of(side, number)]
    game, tricks = deal_of(hand, rules), list(tricks_of(hand, rules))
    yield ""
    yield str(Styled(f"Hand {number}: {names[1]} deals, trumps are {game.trump.symbol}", "bold"))
    yield from _holdings(game, names, seats)
    if stage_one := tricks[:13]:
        yield table(
            [">Trick", "Leader", "Lead", "Reply", "Winner", "Face up", "Loser draws"],
            (
                [*_row(trick, names), show_card(trick.face_up), _draw(trick, seats)]
                for trick in stage_one
            ),
        )
    if stage_two := tricks[13:]:
        yield "Stage two"
        yield from _holdings(stage_one[-1].after, names, seats)
        yield table(
            [">Trick", "Leader", "Lead", "Reply", "Winner", "-".join(names)],
            ([*_row(trick, names), "{}-{}".format(*trick.after.tricks_won)] for trick in stage_two),
        )
    winner, loser = bots[hand.winner], bots[1 - hand.winner]
    if hand.forfeit:
        yield f"{winner} wins: {loser} forfeits ({FAULT_KINDS.word(hand.forfeit)})."
        if hand.reason and side != hand.winner:  # It may name the loser's cards.
            yield printable(hand.reason)
    else:
        yield "{} wins, {} tricks to {}.".format(winner, *sorted(tricks[-1].after.tricks_won)[::-1])
    if hand.HasField("luck") and side is None:
        yield f"The cards were worth {abs(hand.luck):+.2f} of a hand to {bots[hand.luck < 0]}."


def _holdings(game: Game, names: list[str], seats: list[int]) -> Iterator[str]:
    width = max(map(len, names))
    for seat in seats:
        yield f"  {names[seat]:<{width}}  {show_hand(game.observe(seat).hand)}"


def _row(trick: PlayedTrick, names: list[str]) -> list[str | Styled]:
    winner = names[trick.winner] if trick.reply else ""
    return [
        str(trick.number),
        names[trick.leader],
        show_card(trick.lead),
        show_card(trick.reply),
        winner,
    ]


def _draw(trick: PlayedTrick, seats: list[int]) -> Styled:
    if trick.reply is None:
        return Styled("")
    return show_card(trick.hidden_draw) if 1 - trick.winner in seats else Styled("?")
