"""gwhist replay"""

from typing import Annotated

from typer import Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, write
from gwhist_server.cli.output.hands import hand_lines, print_heading
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.model.errors import BadInput, NotFound
from gwhist_server.model.names import names_of
from gwhist_server.model.text import quoted
from gwhist_server.rpc.documents import record_document


def check_hand_number(record: pb.GetRecordResponse, hand: int) -> None:
    if not 0 <= hand < len(record.hands):
        has = f"hands 0 to {len(record.hands) - 1}" if record.hands else "no hands"
        raise NotFound(f"there is no hand {hand}: match {record.match.id} has {has}")


def side_named(record: pb.GetRecordResponse, name: str) -> int:
    match = record.match
    sides = [side for side in (0, 1) if name.lower() == match.bots[side].lower()] or [
        side for side in (0, 1) if name.lower() in names_of(match.bots[side], match.versions[side])
    ]
    if not sides or match.bots[sides[0]] != match.bots[sides[-1]]:
        problem = "is either bot" if sides else "did not play"
        raise NotFound(
            f"{quoted(name)} {problem} in match {match.id}: name {' or '.join(match.bots)}"
        )
    return sides[0]


@on_an_arena
def replay(
    match: options.MatchId,
    hand: Annotated[int | None, Option(help="Only this hand. The first is 0.")] = None,
    view: Annotated[
        str | None, Option("--as", "--view", metavar="BOT", help="Only what this bot was shown.")
    ] = None,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Show a match trick by trick."""
    if as_json and (hand is not None or view):
        raise BadInput("--json prints the whole record, for `verify`: leave out --hand and --as")
    with target.connect(only_looking=True) as client:
        record = client.record(match)
    if as_json:
        print_json(record_document(record))
        return
    side = side_named(record, view) if view else None
    if hand is not None:
        check_hand_number(record, hand)
    print_heading(record, side)
    for number in range(len(record.hands)) if hand is None else [hand]:
        if not write("\n".join(hand_lines(record, number, side))):
            break
