"""JSON Schema for the API's answers, made from the protocol as the answers themselves are."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from gwhist._internal.wire import Words
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.rpc.documents import MAY_BE_UNKNOWN, Document

_TEXT, _WHOLE, _FLAG = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
_SCALARS = {
    FieldDescriptor.TYPE_STRING: _TEXT,
    FieldDescriptor.TYPE_BOOL: _FLAG,
    FieldDescriptor.TYPE_UINT32: _WHOLE,
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
}


def object_of(message: type[Message]) -> Document:
    return _object(**_fields(message.DESCRIPTOR))


def list_of(message: type[Message]) -> Document:
    return _list(object_of(message))


def _object(**properties: Document) -> Document:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _list(items: Document) -> Document:
    return {"type": "array", "items": items}


def _or_null(schema: Document) -> Document:
    return {"anyOf": [schema, {"type": "null"}]}


def _fields(descriptor: Any) -> dict[str, Document]:
    return {field.name: _field(field) for field in descriptor.fields}


def _field(field: Any) -> Document:
    if field.message_type:
        schema = _object(**_fields(field.message_type))
    elif field.enum_type:
        schema = _TEXT | {"enum": Words(field.enum_type).every}
    elif field.type == FieldDescriptor.TYPE_BYTES:
        schema = _list(_TEXT)  # Cards.
    else:
        schema = _SCALARS[field.type]
    if field.name in MAY_BE_UNKNOWN:
        return _list(_or_null(schema))
    may_be_null = field.has_presence or field.name == "forfeit"
    return _list(schema) if field.is_repeated else _or_null(schema) if may_be_null else schema


_RESULTS = _fields(pb.GetTournamentResponse.DESCRIPTOR)
_MISTAKE = _object(
    **dict.fromkeys(("hand", "trick", "play", "side", "tricks_lost"), _WHOLE),
    bot=_TEXT,
    played=_TEXT,
    kind=_TEXT,
    position=_TEXT,
    better=_list(_TEXT),
    lost_the_hand=_FLAG,
)

TOURNAMENT = _object(
    **_fields(pb.Tournament.DESCRIPTOR),
    **{name: schema for name, schema in _RESULTS.items() if name != "tournament"},
)
RECORD = _object(
    record_version=_WHOLE,
    **_fields(pb.Match.DESCRIPTOR),
    format=_fields(pb.Tournament.DESCRIPTOR)["format"],
    key=_TEXT,
    key_hash=_TEXT,
    hands=list_of(pb.Hand),
)
VERDICT = _object(verified=_FLAG, problem=_TEXT)
_NUMBER = {"type": "number"}
_DOUBT = _object(
    **dict.fromkeys(("hand", "trick", "play", "side"), _WHOLE),
    **dict.fromkeys(("bot", "face_up", "played", "preferred", "kind", "position"), _TEXT),
    led=_or_null(_TEXT),
    estimated_loss=_NUMBER,
)
MISTAKES = _list(_MISTAKE)
REVIEW = _or_null(
    _object(
        hand=_WHOLE,
        winner=_WHOLE,
        tricks_earned=_list(_WHOLE),
        mistakes=MISTAKES,
        stage_one=_list(_DOUBT),
        chances=_list(_list(_NUMBER)),
    )
)
ERROR = {
    "description": "Refused",
    "content": {"application/json": {"schema": _object(error=_TEXT)}},
}
