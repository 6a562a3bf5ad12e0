"""Turns what people wrote in a file into typed values, or into a message that names the mistake."""

import difflib
import json
import math
import tomllib
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar, cast, get_args, get_type_hints

from annotated_types import Interval
from charset_normalizer import CharsetMatch, from_bytes

from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import one_line, quoted

_Shape = TypeVar("_Shape")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MAX_CHAOS = 0.3
_MAX_DOTS = 2_000
"""tomllib's time and memory grow with the square of a dotted key's parts."""
_OUT_OF_RANGE = ("greater_than_equal", "less_than_equal")


@cache
def _adapter(shape: Any) -> Any:
    from pydantic import TypeAdapter  # Late, as it would be 18% of a command sent to a server.

    return TypeAdapter(shape)


def validated(
    shape: type[_Shape], data: object, source: str = "", hints: dict[str, str] | None = None
) -> _Shape:
    """`hints` has words to add to the message, by pydantic's type of error."""
    prefix = f"{source}: " if source else ""
    adapter = _adapter(cast(Any, shape))
    try:
        value: _Shape = adapter.validate_python(data)
    except BadInput as error:
        raise (BadInput(f"{prefix}{error}") if source else error) from None
    except ValueError as error:
        first = cast(Any, error).errors()[0]
        hint = (hints or {}).get(first["type"], "")
        raise BadInput(one_line(prefix + _describe(shape, first)) + hint) from None
    return value


def _describe(shape: type, error: dict[str, Any]) -> str:
    place = ".".join(map(str, error["loc"]))
    # A URL may hold a password.
    is_unsaid = error["type"] in ("missing", "value_error") or "://" in repr(error["input"])
    found = "" if is_unsaid else f", not {error['input']!r}"
    if error["type"] in _OUT_OF_RANGE:
        annotations = get_args(get_type_hints(shape, include_extras=True)[place])
        bounds = next(note for note in annotations if isinstance(note, Interval))
        return f"{place} must be from {bounds.ge:,} to {bounds.le:,}{found}"
    problem = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
    return f"{place}: {problem}{found}"


def decoded(data: bytes, source: str) -> CharsetMatch:
    # Left free to choose, the library misreads short files, and even valid UTF-8 that looks odd.
    readings = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    text = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if text is None or (text.encoding == "cp1252" and text.chaos > _MAX_CHAOS):
        raise BadInput(f"{source} is not text in a known encoding", "save it as UTF-8")
    return text


def from_toml(
    shape: type[_Shape], data: bytes, source: str, hints: dict[str, str] | None = None
) -> _Shape:
    """Fill a flat dataclass. Keys may be in any case, with '-' or '_'."""
    text = "\n".join(str(decoded(data, source)).splitlines())
    if text.count(".") > _MAX_DOTS:
        raise BadInput(f"{source} has over {_MAX_DOTS:,} dots, which is the limit")
    try:
        table = tomllib.loads(text)
        strings = json.dumps(table, default=str)  # It fails on a number too long to print.
    except (RecursionError, ValueError) as error:
        problem = f"{source} is not valid TOML: {one_line(str(error))}"
        raise BadInput(problem, 'write key = "text", in straight quotes') from None
    if "\\u0000" in strings:
        raise BadInput(f"{source} has a NUL character")
    known = [field.name for field in fields(shape)]  # type: ignore[arg-type]
    values = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in known:
            close = difflib.get_close_matches(key[:80], known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
            kind = "section" if isinstance(value, dict) else "key"
            raise BadInput(f"{source} has an unknown {kind} {quoted(written)}: {hint}")
        if key in values:
            raise BadInput(f"{source} sets {key} twice")
        values[key] = value
    return validated(shape, values, source, hints)
