"""How a match is played."""

from dataclasses import dataclass

from gwhist._internal.wire import RULES
from gwhist.v1 import game_pb2
from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import counted

MAX_HANDS = 100_000
MAX_PRACTICE_HANDS = 200
MAX_TABLES = 5_000
MAX_MOVE_MS = 3_600_000
MAX_BANK_S = 86_400


def check_range(field: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise BadInput(f"must be from {lowest:,} to {highest:,}, not {value!s:.30}", field=field)


@dataclass(frozen=True)
class Format:
    """Exactly one of `hands` and `first_to` is set."""

    rules: str = "standard"
    hands: int | None = 100
    first_to: int | None = None
    tables: int = 100
    move_ms: float = 50.0
    bank_s: float = 10.0

    def __post_init__(self) -> None:
        if self.rules not in RULES.every:
            raise BadInput("must be standard or free", field="rules")
        if (self.hands is None) == (self.first_to is None):
            raise BadInput("a match has one length", "give either {hands} or {first_to}, not both")
        if self.hands is not None:
            check_range("hands", self.hands, 1, MAX_HANDS)
        if self.first_to is not None:
            check_range("first_to", self.first_to, 1, MAX_HANDS // 2)
        check_range("tables", self.tables, 1, MAX_TABLES)
        check_range("move_ms", self.move_ms, 0, MAX_MOVE_MS)
        check_range("bank_s", self.bank_s, 0, MAX_BANK_S)
        if not self.move_ms and not self.bank_s:
            raise BadInput("no bot could play a card", "{move_ms} and {bank_s} cannot both be 0")

    def hands_still_certain(self, wins: list[int]) -> int:
        """How many more hands must end, whoever wins them."""
        if self.first_to is not None:
            return self.first_to - max(wins)
        assert self.hands is not None
        return self.hands - sum(wins)

    def describe(self) -> str:
        length = (
            f"first to {self.first_to:,}" if self.first_to else counted(self.hands or 0, "hand")
        )
        return f"{length}, {self.rules} rules"

    def pack(self) -> game_pb2.Format:
        return game_pb2.Format(
            rules=RULES.name(self.rules),
            hands=self.hands,
            first_to=self.first_to,
            tables=self.tables,
            move_ms=self.move_ms,
            bank_s=self.bank_s,
        )

    @classmethod
    def unpack(cls, packed: game_pb2.Format) -> "Format":
        given = {field.name: value for field, value in packed.ListFields()}
        given["rules"] = rules_named(packed.rules)
        if "first_to" in given:
            given["hands"] = None
        return cls(**given)


def rules_named(number: int) -> str:
    if number and not RULES.word(number):
        raise BadInput(f"this arena knows no rule set number {number}")
    return RULES.word(number) or "standard"
