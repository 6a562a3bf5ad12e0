from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Suit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SUIT_UNSPECIFIED: _ClassVar[Suit]
    SUIT_CLUBS: _ClassVar[Suit]
    SUIT_DIAMONDS: _ClassVar[Suit]
    SUIT_HEARTS: _ClassVar[Suit]
    SUIT_SPADES: _ClassVar[Suit]

class Seat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SEAT_UNSPECIFIED: _ClassVar[Seat]
    SEAT_LEADER: _ClassVar[Seat]
    SEAT_DEALER: _ClassVar[Seat]

class Rules(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RULES_UNSPECIFIED: _ClassVar[Rules]
    RULES_STANDARD: _ClassVar[Rules]
    RULES_FREE: _ClassVar[Rules]

class FaultKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    FAULT_KIND_UNSPECIFIED: _ClassVar[FaultKind]
    FAULT_KIND_ILLEGAL: _ClassVar[FaultKind]
    FAULT_KIND_ERROR: _ClassVar[FaultKind]
    FAULT_KIND_TIMEOUT: _ClassVar[FaultKind]
    FAULT_KIND_CRASH: _ClassVar[FaultKind]
    FAULT_KIND_DISCONNECT: _ClassVar[FaultKind]
    FAULT_KIND_PROTOCOL: _ClassVar[FaultKind]
    FAULT_KIND_NO_SHOW: _ClassVar[FaultKind]
SUIT_UNSPECIFIED: Suit
SUIT_CLUBS: Suit
SUIT_DIAMONDS: Suit
SUIT_HEARTS: Suit
SUIT_SPADES: Suit
SEAT_UNSPECIFIED: Seat
SEAT_LEADER: Seat
SEAT_DEALER: Seat
RULES_UNSPECIFIED: Rules
RULES_STANDARD: Rules
RULES_FREE: Rules
FAULT_KIND_UNSPECIFIED: FaultKind
FAULT_KIND_ILLEGAL: FaultKind
FAULT_KIND_ERROR: FaultKind
FAULT_KIND_TIMEOUT: FaultKind
FAULT_KIND_CRASH: FaultKind
FAULT_KIND_DISCONNECT: FaultKind
FAULT_KIND_PROTOCOL: FaultKind
FAULT_KIND_NO_SHOW: FaultKind

class Format(_message.Message):
    __slots__ = ("rules", "hands", "first_to", "tables", "move_ms", "bank_s")
    RULES_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    FIRST_TO_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    MOVE_MS_FIELD_NUMBER: _ClassVar[int]
    BANK_S_FIELD_NUMBER: _ClassVar[int]
    rules: Rules
    hands: int
    first_to: int
    tables: int
    move_ms: float
    bank_s: float
    def __init__(self, rules: _Optional[_Union[Rules, str]] = ..., hands: _Optional[int] = ..., first_to: _Optional[int] = ..., tables: _Optional[int] = ..., move_ms: _Optional[float] = ..., bank_s: _Optional[float] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ("hand_number", "seat", "trump", "hand", "legal", "led", "face_up", "plays", "winners", "face_ups", "drawn")
    HAND_NUMBER_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TRUMP_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    LED_FIELD_NUMBER: _ClassVar[int]
    FACE_UP_FIELD_NUMBER: _ClassVar[int]
    PLAYS_FIELD_NUMBER: _ClassVar[int]
    WINNERS_FIELD_NUMBER: _ClassVar[int]
    FACE_UPS_FIELD_NUMBER: _ClassVar[int]
    DRAWN_FIELD_NUMBER: _ClassVar[int]
    hand_number: int
    seat: Seat
    trump: Suit
    hand: bytes
    legal: bytes
    led: int
    face_up: int
    plays: bytes
    winners: bytes
    face_ups: bytes
    drawn: bytes
    def __init__(self, hand_number: _Optional[int] = ..., seat: _Optional[_Union[Seat, str]] = ..., trump: _Optional[_Union[Suit, str]] = ..., hand: _Optional[bytes] = ..., legal: _Optional[bytes] = ..., led: _Optional[int] = ..., face_up: _Optional[int] = ..., plays: _Optional[bytes] = ..., winners: _Optional[bytes] = ..., face_ups: _Optional[bytes] = ..., drawn: _Optional[bytes] = ...) -> None: ...
