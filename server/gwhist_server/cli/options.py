"""Options that several commands share."""

import getpass
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_origin

from typer import Argument, Option

from gwhist._internal.wire import RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import BadInput
from gwhist_server.model.format import Format
from gwhist_server.model.limits import MAX_ROSTER_MB, MB


class RuleSet(StrEnum):
    STANDARD = "standard"
    FREE = "free"

    @property
    def packed(self) -> str:
        return RULES.name(self.value)


Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would be done, and do nothing.")]
MatchId = Annotated[str, Argument(metavar="MATCH", help="An id from `gwhist matches`.")]

TournamentId = Annotated[str, Argument(metavar="ID", help="From `gwhist tournaments`.")]
Latest = Annotated[str, Argument(metavar="ID", help="Default: the latest tournament.")]
OnlyHand = Annotated[int | None, Option(help="Only this hand. The first is 0.")]
Name = Annotated[str, Argument(metavar="NAME")]

_match = partial(Option, rich_help_panel="Each match")
_cluster = partial(Option, metavar="FILE", rich_help_panel="Cluster")
Hands = Annotated[int | None, _match(help="Play this many hands. Default: 100.")]
Rules = Annotated[
    RuleSet | None,
    _match(
        case_sensitive=False,
        help="With free, stage one has no duty to follow suit. Default: standard.",
    ),
]
Seed = Annotated[str | None, _match(help="Make deals and bots' rng repeatable.")]


def text_option(metavar: str, help: str) -> Any:
    """For one whose default is empty."""
    return Option(metavar=metavar, help=help, show_default=False)


Headings = Annotated[
    list[str] | None,
    Option("--heading", metavar="TEXT=MEANING", help="Like 'Etunimi=first name'. Repeat it."),
]
Assignment = Annotated[str, text_option("NAME", "For this assignment.")]
AllowSimilar = Annotated[
    bool, Option("--allow-similar", help="Names that differ by a full stop are two teams.")
]


def roster_bytes(file: Path | None) -> bytes:
    """Enough for the arena to see that one is too large."""
    if not file:
        return b""
    with file.open("rb") as opened:
        return opened.read(MAX_ROSTER_MB * MB + 1)


@dataclass(frozen=True)
class Why:
    reason: Annotated[str, text_option("TEXT", "Why, for the log.")] = ""
    by: Annotated[str, text_option("NAME", "Who, for the log. Default: your login.")] = ""

    def pack(self) -> pb.Reason:
        with suppress(KeyError, OSError):  # A container's user may have no name.
            return pb.Reason(text=self.reason, by=self.by or getpass.getuser())
        return pb.Reason(text=self.reason)


@dataclass(frozen=True)
class Output:
    as_json: Json = False
    as_csv: Annotated[bool, Option("--csv", help="Print CSV, and nothing else.")] = False

    def __post_init__(self) -> None:
        if self.as_json and self.as_csv:
            raise BadInput("give either --json or --csv, not both")


@dataclass(frozen=True)
class Play:
    tables: Annotated[int | None, _match(help="Hands in play at once. Default: 100.")] = None
    rules: Rules = None
    move_ms: Annotated[float | None, _match(help="Time for each turn. Default: 50.")] = None
    bank_s: Annotated[float | None, _match(help="Spare time for long thinks. Default: 10.")] = None

    def format(self, hands: int | None, first_to: int | None = None) -> Format:
        given = {field.name: getattr(self, field.name) for field in fields(Play)}
        given = {name: value for name, value in given.items() if value is not None}
        return Format(**given, hands=hands, first_to=first_to)


@dataclass(frozen=True)
class Match(Play):
    first_to: Annotated[int | None, _match(help="Or play until a bot has won this many.")] = None
    seed: Seed = None
    no_luck: Annotated[bool, _match("--no-luck", help="Count hands as played, luck and all.")] = (
        False
    )

    def with_length(self, hands: int | None, default: int = 100) -> Format:
        is_given = hands is not None or self.first_to is not None
        return self.format(hands if is_given else default, self.first_to)


@dataclass(frozen=True)
class Cluster:
    cluster: Annotated[
        str | None, _cluster(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None
    cluster_ca: Annotated[Path | None, _cluster(help="For TLS: the cluster's authority.")] = None
    cluster_cert: Annotated[Path | None, _cluster(help="For TLS: the arena's certificate.")] = None
    cluster_key: Annotated[Path | None, _cluster(help="For TLS: its private key.")] = None


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command the options of each parameter that is a dataclass.

    A parameter `client` gets those that name an arena, and is a client that only reads it.
    """
    own, groups = dict(signature(command).parameters), {}
    for name, parameter in own.copy().items():
        group = Target if name == "client" else parameter.annotation
        if isinstance(group, type) and is_dataclass(group):
            groups[name] = group, [f for f in fields(group) if get_origin(f.type) is Annotated]
            del own[name]
    for field in (field for _, options in groups.values() for field in options):
        own[field.name] = Parameter(
            field.name, Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type
        )

    @wraps(command)
    def run(**given: Any) -> None:
        for name, (group, options) in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in options})
        with ExitStack() as stack:
            if "client" in given:
                given["client"] = stack.enter_context(given["client"].connect(read_only=True))
            command(**given)

    run.__signature__ = Signature([*own.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {name: parameter.annotation for name, parameter in own.items()}
    return run
