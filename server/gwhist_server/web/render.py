"""Fills in templates. Everything that goes into one is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gwhist._internal.wire import FAULT_KINDS, RULES
from gwhist_server.model.format import Format
from gwhist_server.model.member import member_names
from gwhist_server.model.record import FAULT_WORDS
from gwhist_server.model.text import counted, percent, printable
from gwhist_server.model.times import duration, utc
from gwhist_server.rpc import descriptions
from gwhist_server.rpc.documents import document, score_of
from gwhist_server.web import charts
from gwhist_server.web.links import Links

STATIC = Path(__file__).with_name("static")

_TEMPLATES = Environment(
    loader=PackageLoader("gwhist_server.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {
    "charts": charts,
    "words": descriptions,
    "member_names": member_names,
    "counted": counted,
    "percent": percent,
    "FAULTS": FAULT_WORDS,
}
_TEMPLATES.filters |= {
    "number": "{:,}".format,
    "document": document,
    "duration": duration,
    "log_text": printable,
    "score": score_of,
    "rules": RULES.word,
    "fault_kind": lambda kind: FAULT_WORDS.get(FAULT_KINDS.word(kind), "failed"),
    "format_words": lambda format: Format.unpack(format).describe(),
    "time": lambda stamp: f"{utc(stamp)} UTC",
}


def render(template: str, links: Links, /, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(links=links, **values)


def load_templates() -> None:
    """So that no visitor waits for one to be compiled."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)
