"""The JSON that the command line and the web API print."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from gwhist import DECK
from gwhist._internal.wire import FAULT_KINDS
from gwhist.v1 import arena_pb2
from gwhist_server.model.format import Format
from gwhist_server.model.record import RECORD_VERSION

Document = dict[str, Any]
MAY_BE_UNKNOWN = "cpu_s", "wall_s", "shares"
"""Lists of numbers, in which JSON has null for NaN."""


def document(message: Message) -> Document:
    """Every field under its own name, with enums as words and absent values as null."""
    result: Document = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.name in MAY_BE_UNKNOWN:
            result[field.name] = [None if math.isnan(number) else number for number in value]
        elif field.is_repeated and not (field.message_type or field.enum_type):
            result[field.name] = list(value)
        elif field.is_repeated:
            result[field.name] = [_plain(field, item) for item in value]
        elif field.has_presence and not message.HasField(field.name):
            result[field.name] = None
        else:
            result[field.name] = _plain(field, value)
    return result


def documents(messages: Iterable[Message]) -> list[Document]:
    return [document(message) for message in messages]


def _plain(field: FieldDescriptor | Any, value: Any) -> Any:
    if field.message_type:
        return document(value)
    if field.enum_type:
        prefix = field.enum_type.values[0].name.removesuffix("UNSPECIFIED")
        known = field.enum_type.values_by_number.get(value) if value else None
        return known.name.removeprefix(prefix).lower() if known else None
    return value


def score_of(match: arena_pb2.Match) -> str:
    if match.outcome == arena_pb2.OUTCOME_PLAYED:
        return "{}-{}".format(*match.hands_won)
    return str(document(match)["outcome"]).replace("_", " ")


def tournament_document(results: arena_pb2.GetTournamentResponse) -> Document:
    parts = document(results)
    return {**parts.pop("tournament"), **parts}


def record_document(record: arena_pb2.GetRecordResponse) -> Document:
    """The form that `replay --json` prints and `verify` reads."""
    return {
        "record_version": RECORD_VERSION,
        **document(record.match),
        "format": asdict(Format.unpack(record.format)),
        "key": record.key.hex(),
        "key_hash": record.key_hash.hex(),
        "hands": [_hand_document(hand) for hand in record.hands],
    }


def _hand_document(hand: arena_pb2.Hand) -> Document:
    return {
        "dealer": hand.dealer,
        "winner": hand.winner,
        "forfeit": FAULT_KINDS.word(hand.forfeit) or None,
        "reason": hand.reason,
        "leader_hand": _names(hand.leader_hand),
        "dealer_hand": _names(hand.dealer_hand),
        "stock": _names(hand.stock),
        "plays": _names(hand.plays),
        "luck": hand.luck if hand.HasField("luck") else None,
    }


def _names(numbers: bytes) -> list[str]:
    return [_NAMES[number] for number in numbers]


_NAMES = {int(card): str(card) for card in DECK}
