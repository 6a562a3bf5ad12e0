"""Turns what people wrote in a file into typed values, or into a message that names the mistake."""

import difflib
import tomllib
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar, cast

from gwhist_server.errors import BadInput
from gwhist_server.text import one_line, quoted

_Shape = TypeVar("_Shape")


@cache
def _adapter(shape: Any) -> Any:
    from pydantic import TypeAdapter  # Slow to import, and most commands read no file.

    return TypeAdapter(shape)


def validated(shape: type[_Shape], data: object, source: str) -> _Shape:
    from pydantic import ValidationError

    try:
        value: _Shape = _adapter(cast(Any, shape)).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        problem = first["msg"].removeprefix("Value error, ").replace("Input should", "should")
        # A URL may hold a password.
        is_unsaid = first["type"] in ("missing", "value_error") or "://" in repr(first["input"])
        found = "" if is_unsaid else f", not {first['input']!r}"
        raise BadInput(one_line(f"{source}: {place}: {problem}{found}")) from None
    return value


def decoded(data: bytes, source: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{source} is not UTF-8 text: save it with the encoding UTF-8") from None


def from_toml(shape: type[_Shape], data: bytes, source: str) -> _Shape:
    """Fill a flat dataclass. Keys may be in any case, with '-' or '_'."""
    try:
        table = tomllib.loads("\n".join(decoded(data, source).splitlines()))
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise BadInput(
            f'{source} is not valid TOML: {error}. Write key = "text", in straight quotes'
        ) from None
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
    return validated(shape, values, source)
