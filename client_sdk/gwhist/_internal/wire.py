"""Between game types and their protobuf form."""

from operator import attrgetter
from typing import Any

from gwhist._bot import HandResult, MatchInfo, MatchResult
from gwhist._observation import STAGE_TRICKS, Observation, View, new_view
from gwhist.v1 import game_pb2, referee_pb2


class Words:
    """An enum's values as the words that people see: FAULT_KIND_NO_SHOW is `no_show`."""

    def __init__(self, enum: Any) -> None:
        values = getattr(enum, "DESCRIPTOR", enum).values
        self._prefix: str = values[0].name.removesuffix("UNSPECIFIED")
        self._words: dict[int, str] = {
            v.number: v.name.removeprefix(self._prefix).lower() for v in values[1:]
        }

    @property
    def every(self) -> list[str]:
        return list(self._words.values())

    def word(self, number: int) -> str:
        """Empty for a value that is unset, or newer than this release."""
        return self._words.get(number, "")

    def name(self, word: str | None) -> str:
        """What a message's constructor takes."""
        return self._prefix + (word or "unspecified").upper()


RULES = Words(game_pb2.Rules)
FAULT_KINDS = Words(game_pb2.FaultKind)
VERDICTS = Words(referee_pb2.Verdict)
_fields_of_view = attrgetter(*View._fields)


def pack_view(view: View, packed: game_pb2.View) -> None:
    """Fill in a message in place, which spares a copy for every play."""
    (
        packed.hand_number,
        packed.seat,
        packed.trump,
        packed.hand,
        packed.legal,
        packed.plays,
        packed.winners,
        packed.face_ups,
        packed.drawn,
    ) = view  # type: ignore[assignment]
    if len(view.plays) % 2:
        packed.led = view.plays[-1]
    if len(view.winners) < STAGE_TRICKS:
        packed.face_up = view.face_ups[-1]


def unpack_view(packed: game_pb2.View, rules: str, time_left: float) -> Observation:
    return Observation(new_view(_fields_of_view(packed)), rules, time_left)


def unpack_match_start(start: referee_pb2.MatchStart) -> MatchInfo:
    return MatchInfo(
        opponent=start.opponent,
        rules=RULES.word(start.format.rules),
        hands=start.format.hands or None,
        first_to=start.format.first_to or None,
        tables=start.format.tables,
        move_ms=start.format.move_ms,
        bank_s=start.format.bank_s,
        key_hash=start.key_hash.hex(),
    )


def unpack_hand_end(end: referee_pb2.HandEnd, rules: str, time_left: float) -> HandResult:
    forfeit = FAULT_KINDS.word(end.forfeit) or None
    return HandResult(
        end.view.hand_number, end.won, forfeit, unpack_view(end.view, rules, time_left)
    )


def unpack_match_end(end: referee_pb2.MatchEnd, opponent: str) -> MatchResult:
    return MatchResult(
        opponent=end.opponent or opponent,
        verdict=VERDICTS.word(end.verdict),
        hands_won=end.hands_won,
        hands_lost=end.hands_lost,
        key=end.key.hex(),
        faults=tuple(end.faults),
    )
