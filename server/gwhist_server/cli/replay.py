"""gwhist replay and gwhist verify"""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output import complain, print_json, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.documents import Document, record_document
from gwhist_server.model.limits import MB
from gwhist_server.model.text import counted, quoted

_LARGEST_FILE_MB = 256


def check_hand_number(record: pb.GetRecordResponse, hand: int) -> None:
    if not 0 <= hand < len(record.hands):
        has = f"hands 0 to {len(record.hands) - 1}" if record.hands else "no hands"
        raise NotFound(f"there is no hand {hand}: match {record.match.id} has {has}")


def side_named(record: pb.GetRecordResponse, name: str) -> int:
    names = [bot.lower() for bot in record.match.bots]
    if name.lower() not in names:
        raise NotFound(
            f"{quoted(name)} did not play in match {record.match.id}: "
            f"name {' or '.join(record.match.bots)}"
        )
    return names.index(name.lower())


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
    from gwhist_server.cli.hand_view import print_hand, print_heading

    side = side_named(record, view) if view else None
    if hand is not None:
        check_hand_number(record, hand)
    print_heading(record)
    for number in range(len(record.hands)) if hand is None else [hand]:
        print_hand(record, number, side)


@on_an_arena
def verify(
    match: Annotated[
        str,
        Argument(
            metavar="MATCH-or-FILE",
            help="A match's id, or a file from `replay --json` (- for standard input).",
        ),
    ],
    key_hash: Annotated[
        str | None, Option(metavar="HEX", help="The hash that your bot was given before play.")
    ] = None,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Check that a match's deals follow from its key, and its results from the rules."""
    from gwhist_server.referee import verify as verifier

    expected = _parse_hash(key_hash) if key_hash is not None else None
    if match.removeprefix("#").isdigit():
        with target.connect(only_looking=True) as client:
            record = record_document(client.record(match))
    else:
        record = _read_record(match)
    try:
        verifier.verify(record, expected)
    except ArenaError as problem:
        if as_json:
            print_json({"verified": False, "problem": str(problem)})
        complain(f"the record does not verify: {problem}")
        raise Exit(1) from None
    if as_json:
        print_json(
            {"verified": True, "hands": len(record["hands"]), "key_hash": record["key_hash"]}
        )
    else:
        say(f"Verified {counted(len(record['hands']), 'hand')}: every deal, play and winner holds.")
        say(f"Key hash: {record['key_hash'] or 'none'}")


def _parse_hash(text: str) -> bytes:
    try:
        if len(parsed := bytes.fromhex(text)) == 32:
            return parsed
    except ValueError:
        pass
    raise BadInput(f"--key-hash must be 64 hexadecimal digits, not {quoted(text)}")


def _read_record(name: str) -> Document:
    if name != "-" and not Path(name).exists():
        raise NotFound(f"there is no match or file {quoted(name)}: `gwhist matches` lists the ids")
    with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
        data = file.read(_LARGEST_FILE_MB * MB + 1)
    if len(data) > _LARGEST_FILE_MB * MB:
        raise ArenaError(f"{name} is over {_LARGEST_FILE_MB} MB, which no record is")
    remedy = "give what `gwhist replay MATCH --json` printed"
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ArenaError(f"{name} is not JSON ({error}): {remedy}") from None
    if not isinstance(record, dict):
        raise ArenaError(f"{name} is not a match record: {remedy}")
    return record
