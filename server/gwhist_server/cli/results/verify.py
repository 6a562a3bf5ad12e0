"""gwhist verify"""

import json
import sys
from pathlib import Path
from typing import Annotated

from pydantic_core import from_json
from typer import Argument, Exit, Option

from gwhist_server.analysis import verify as verifier
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_error, print_json, print_result
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.format import MAX_HANDS
from gwhist_server.model.limits import MB
from gwhist_server.model.text import counted, quoted
from gwhist_server.rpc.documents import Document, record_document

_MAX_FILE_MB = 256
_SLACK = 10_000
_MAX_OBJECTS = MAX_HANDS + _SLACK


def verify(
    target: Target,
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
) -> None:
    """Check that a match's deals follow from its key, and its results from the rules."""
    expected = _parse_hash(key_hash) if key_hash is not None else None
    if match.removeprefix("#").isdigit():
        with target.connect(read_only=True) as client:
            record = record_document(client.record(match))
    else:
        record = _read_record(match)
    try:
        verifier.verify(record, expected)
    except ArenaError as problem:
        if as_json:
            print_json({"verified": False, "problem": str(problem)})
        print_error(f"the record does not verify: {problem}")
        raise Exit(1) from None
    if as_json:
        print_json(
            {"verified": True, "hands": len(record["hands"]), "key_hash": record["key_hash"]}
        )
    else:
        print_result(
            f"Verified {counted(len(record['hands']), 'hand')}: every deal, play and winner holds."
        )
        print_result(f"Key hash: {record['key_hash'] or 'none'}")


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
        data = file.read(_MAX_FILE_MB * MB + 1)
    if len(data) > _MAX_FILE_MB * MB:
        raise ArenaError(f"{name} is over {_MAX_FILE_MB} MB, which no record is")
    remedy = "give what `gwhist replay MATCH --json` printed"
    # Parsing takes 30 times the file's size in memory, so what no record holds is refused first.
    objects = data.count(b"{")
    if (
        objects > _MAX_OBJECTS
        or data.count(b"[") > 5 * objects + _SLACK
        or data.count(b",") > 120 * objects + _SLACK
    ):
        raise ArenaError(f"{name} has more items than any match record: {remedy}")
    try:
        record = from_json(data.decode(json.detect_encoding(data)))
    except ValueError as error:
        raise ArenaError(f"{name} is not JSON ({error}): {remedy}") from None
    if not isinstance(record, dict):
        raise ArenaError(f"{name} is not a match record: {remedy}")
    return record
