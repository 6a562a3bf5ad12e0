"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist._internal.wire import RULES
from gwhist_server.model.errors import BadInput
from gwhist_server.model.format import Format


class RuleSet(StrEnum):
    STANDARD = "standard"
    FREE = "free"

    @property
    def packed(self) -> str:
        return RULES.name(self.value)


_ARENA = "Which arena"
# The variables are read in target.py, because a flag of one kind beats a variable of the other.
Data = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="The data folder. Default: GWHIST_DATA, or ./gwhist-data.",
        rich_help_panel=_ARENA,
    ),
]
Db = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Keep the data in PostgreSQL: postgresql://USER@HOST/NAME. Default: GWHIST_DB.",
        rich_help_panel=_ARENA,
    ),
]
Server = Annotated[
    str | None,
    Option(
        metavar="HOST:PORT",
        help="An arena elsewhere, with TLS unless it is on this machine or "
        "written http://HOST:PORT. Default: GWHIST_SERVER, or your login.",
        rich_help_panel=_ARENA,
    ),
]
Token = Annotated[
    str | None,
    Option(help="Your token for that server. Default: GWHIST_TOKEN.", rich_help_panel=_ARENA),
]
Ca = Annotated[
    Path | None,
    Option(
        "--ca",
        "--tls-ca",
        metavar="FILE",
        help="A certificate authority to trust for that server. Default: GWHIST_CA.",
        rich_help_panel=_ARENA,
    ),
]

_CLUSTER = "Cluster"
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Play hosted matches on this Dask scheduler's workers.",
        rich_help_panel=_CLUSTER,
    ),
]
ClusterCa = Annotated[
    Path | None,
    Option(metavar="FILE", help="For TLS: the cluster's authority.", rich_help_panel=_CLUSTER),
]
ClusterCert = Annotated[
    Path | None,
    Option(metavar="FILE", help="For TLS: the arena's certificate.", rich_help_panel=_CLUSTER),
]
ClusterKey = Annotated[
    Path | None, Option(metavar="FILE", help="For TLS: its private key.", rich_help_panel=_CLUSTER)
]

Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else.")]
Csv = Annotated[bool, Option("--csv", help="Print CSV, and nothing else.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would be done, and do nothing.")]
MatchId = Annotated[str, Argument(metavar="MATCH", help="An id from `gwhist matches`.")]

_MATCH = "Each match"
Hands = Annotated[
    int | None, Option(help="Play this many hands. Default: 100.", rich_help_panel=_MATCH)
]
FirstTo = Annotated[
    int | None, Option(help="Or play until a bot has won this many.", rich_help_panel=_MATCH)
]
Tables = Annotated[
    int | None, Option(help="Hands in play at once. Default: 100.", rich_help_panel=_MATCH)
]
Rules = Annotated[
    RuleSet | None,
    Option(
        case_sensitive=False,
        help="With free, stage one has no duty to follow suit. Default: standard.",
        rich_help_panel=_MATCH,
    ),
]
MoveMs = Annotated[
    float | None, Option(help="Time allowed for each turn. Default: 50.", rich_help_panel=_MATCH)
]
BankS = Annotated[
    float | None, Option(help="Spare time for long thinks. Default: 10.", rich_help_panel=_MATCH)
]
Seed = Annotated[
    str | None, Option(help="Make deals and bots' rng repeatable.", rich_help_panel=_MATCH)
]
NoLuck = Annotated[
    bool, Option("--no-luck", help="Count hands as played, luck and all.", rich_help_panel=_MATCH)
]
TournamentId = Annotated[str, Argument(metavar="ID", help="From `gwhist tournaments`.")]
BoardRules = Annotated[RuleSet, Option(case_sensitive=False, help="Each has its own ratings.")]


def match_format(
    hands: int | None,
    first_to: int | None,
    tables: int | None,
    rules: RuleSet | None,
    move_ms: float | None,
    bank_s: float | None,
    *,
    default_hands: int = 100,
) -> Format:
    default = Format()
    return Format(
        rules=rules.value if rules else default.rules,
        hands=default_hands if hands is None and first_to is None else hands,
        first_to=first_to,
        tables=default.tables if tables is None else tables,
        move_ms=default.move_ms if move_ms is None else move_ms,
        bank_s=default.bank_s if bank_s is None else bank_s,
    )


def check_one_form(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise BadInput("give either --json or --csv, not both")
