"""What makes a function a use case."""

from collections.abc import AsyncIterator, Callable
from functools import wraps
from typing import Any, TypeVar

from google.protobuf.message import Message

from gwhist._internal.wire import Words
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MB
from gwhist_server.model.text import check_line
from gwhist_server.model.times import now
from gwhist_server.store.corrections import Correction

_MAX_MERGED_MB = 16
_MAX_REASON_CHARACTERS = 1_000
_MAX_BY_CHARACTERS = 80

_Request = TypeVar("_Request")
_Response = TypeVar("_Response")
_Message = TypeVar("_Message", bound=Message)
UseCase = Callable[[Arena, Caller, _Request], _Response]


def rpc(any_of: Role) -> Callable[[UseCase[_Request, _Response]], UseCase[_Request, _Response]]:
    """Serves the function as the call that it is named after, to callers with one of these roles.

    A plain function or a generator runs on a thread, and a coroutine on the arena's loop.
    """

    def declare(function: UseCase[_Request, _Response]) -> UseCase[_Request, _Response]:
        @wraps(function)
        def checked(arena: Arena, caller: Caller, request: _Request) -> _Response:
            caller.require(any_of)
            return function(arena, caller, request)

        vars(checked)["roles"] = any_of
        return checked

    return declare


def message_from(shape: type[_Message], source: object, **values: Any) -> _Message:
    """A field that `values` lacks is filled from the source's attribute of the same name."""
    for field in shape.DESCRIPTOR.fields:
        if field.name not in values and (value := getattr(source, field.name, None)) is not None:
            values[field.name] = Words(field.enum_type).name(value) if field.enum_type else value
    return shape(**values)


def log_entry(caller: Caller, reason: pb.Reason, action: str, **ids: Any) -> Correction:
    """Only the organiser, whose token may be shared, says who it was."""
    by = caller.staff or check_line(reason.by, "by", _MAX_BY_CHARACTERS) or "organiser"
    text = check_line(reason.text, "reason", _MAX_REASON_CHARACTERS)
    return Correction(now(), by, action, text, **ids)


async def merged(whole: _Message, parts: AsyncIterator[_Message]) -> _Message:
    size = 0
    async for part in parts:
        if (size := size + part.ByteSize()) > _MAX_MERGED_MB * MB:
            raise BadInput(f"the request is over {_MAX_MERGED_MB} MB, which is the limit")
        whole.MergeFrom(part)
    return whole
