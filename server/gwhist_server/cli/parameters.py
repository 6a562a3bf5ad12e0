"""The `key=value,key=value` that may follow a bot's path."""

import ast
import hashlib
import json
import re

from gwhist_server.model.errors import BadInput
from gwhist_server.model.names import PARAMETERS_IN_A_NAME
from gwhist_server.model.text import quoted

Parameters = dict[str, bool | int | float | str | None]

_MAX_CHARACTERS = 1_000
_WORDS = {"true": True, "false": False, "none": None}


def parse_parameters(text: str) -> Parameters:
    """Sorted by key, so that their order makes no new version."""
    if len(text) > _MAX_CHARACTERS:
        raise BadInput(f"a bot's parameters can be at most {_MAX_CHARACTERS:,} characters")
    parameters: Parameters = {}
    for piece in text.split(","):
        key, equals, value = map(str.strip, piece.partition("="))
        if not (equals and key.isidentifier()):
            raise BadInput(
                f"{quoted(piece)} is not a parameter: write BOT@key=value,key=value, "
                "with no comma in a value"
            )
        if key in parameters:
            raise BadInput(f"the parameter {key} is given twice")
        parameters[key] = _value(value)
    return dict(sorted(parameters.items()))


def _value(text: str) -> bool | int | float | str | None:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text
    return value if isinstance(value, int | float | str) else text


def name_with(name: str, parameters: Parameters) -> str:
    """So that each of a sweep's bots has its own row."""
    if not parameters:
        return name
    text = ",".join(f"{key}={value}" for key, value in parameters.items())
    # Names ignore case and show no quotes, so 'A' and '3' need the hash too.
    texts = [value for value in parameters.values() if isinstance(value, str)]
    if not PARAMETERS_IN_A_NAME.fullmatch(text) or any(_value(t.lower()) != t for t in texts):
        digest = hashlib.sha256(json.dumps(parameters).encode()).hexdigest()
        text = f"{re.sub(r'[^A-Za-z0-9_.,=-]', '_', text)[:40]}-{digest[:6]}"
    return f"{name}@{text}"
