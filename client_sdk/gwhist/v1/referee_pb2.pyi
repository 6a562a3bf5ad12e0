from gwhist.v1 import game_pb2 as _game_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_WON: _ClassVar[Verdict]
    VERDICT_LOST: _ClassVar[Verdict]
    VERDICT_DRAWN: _ClassVar[Verdict]
    VERDICT_NO_RESULT: _ClassVar[Verdict]
VERDICT_UNSPECIFIED: Verdict
VERDICT_WON: Verdict
VERDICT_LOST: Verdict
VERDICT_DRAWN: Verdict
VERDICT_NO_RESULT: Verdict

class PlayRequest(_message.Message):
    __slots__ = ("hello", "ready", "answer", "leave")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    ready: Ready
    answer: Answer
    leave: Leave
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., ready: _Optional[_Union[Ready, _Mapping]] = ..., answer: _Optional[_Union[Answer, _Mapping]] = ..., leave: _Optional[_Union[Leave, _Mapping]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("welcome", "match_start", "batch", "match_end", "goodbye", "notice")
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    MATCH_START_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    MATCH_END_FIELD_NUMBER: _ClassVar[int]
    GOODBYE_FIELD_NUMBER: _ClassVar[int]
    NOTICE_FIELD_NUMBER: _ClassVar[int]
    welcome: Welcome
    match_start: MatchStart
    batch: Batch
    match_end: MatchEnd
    goodbye: Goodbye
    notice: Notice
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., match_start: _Optional[_Union[MatchStart, _Mapping]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ..., match_end: _Optional[_Union[MatchEnd, _Mapping]] = ..., goodbye: _Optional[_Union[Goodbye, _Mapping]] = ..., notice: _Optional[_Union[Notice, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("name", "version")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("name", "version")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class MatchStart(_message.Message):
    __slots__ = ("key_hash", "format", "opponent", "rng_seed", "grace_s")
    KEY_HASH_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    RNG_SEED_FIELD_NUMBER: _ClassVar[int]
    GRACE_S_FIELD_NUMBER: _ClassVar[int]
    key_hash: bytes
    format: _game_pb2.Format
    opponent: str
    rng_seed: int
    grace_s: float
    def __init__(self, key_hash: _Optional[bytes] = ..., format: _Optional[_Union[_game_pb2.Format, _Mapping]] = ..., opponent: _Optional[str] = ..., rng_seed: _Optional[int] = ..., grace_s: _Optional[float] = ...) -> None: ...

class Ready(_message.Message):
    __slots__ = ("key_hash", "failure")
    KEY_HASH_FIELD_NUMBER: _ClassVar[int]
    FAILURE_FIELD_NUMBER: _ClassVar[int]
    key_hash: bytes
    failure: Failure
    def __init__(self, key_hash: _Optional[bytes] = ..., failure: _Optional[_Union[Failure, _Mapping]] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("id", "time_left", "turns", "finished")
    ID_FIELD_NUMBER: _ClassVar[int]
    TIME_LEFT_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    id: int
    time_left: float
    turns: _containers.RepeatedCompositeFieldContainer[_game_pb2.View]
    finished: _containers.RepeatedCompositeFieldContainer[HandEnd]
    def __init__(self, id: _Optional[int] = ..., time_left: _Optional[float] = ..., turns: _Optional[_Iterable[_Union[_game_pb2.View, _Mapping]]] = ..., finished: _Optional[_Iterable[_Union[HandEnd, _Mapping]]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("batch_id", "cards", "failures", "batch_failure")
    class FailuresEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: int
        value: Failure
        def __init__(self, key: _Optional[int] = ..., value: _Optional[_Union[Failure, _Mapping]] = ...) -> None: ...
    BATCH_ID_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    FAILURES_FIELD_NUMBER: _ClassVar[int]
    BATCH_FAILURE_FIELD_NUMBER: _ClassVar[int]
    batch_id: int
    cards: bytes
    failures: _containers.MessageMap[int, Failure]
    batch_failure: Failure
    def __init__(self, batch_id: _Optional[int] = ..., cards: _Optional[bytes] = ..., failures: _Optional[_Mapping[int, Failure]] = ..., batch_failure: _Optional[_Union[Failure, _Mapping]] = ...) -> None: ...

class Failure(_message.Message):
    __slots__ = ("summary", "trace", "not_a_card", "crashed")
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    TRACE_FIELD_NUMBER: _ClassVar[int]
    NOT_A_CARD_FIELD_NUMBER: _ClassVar[int]
    CRASHED_FIELD_NUMBER: _ClassVar[int]
    summary: str
    trace: str
    not_a_card: bool
    crashed: bool
    def __init__(self, summary: _Optional[str] = ..., trace: _Optional[str] = ..., not_a_card: _Optional[bool] = ..., crashed: _Optional[bool] = ...) -> None: ...

class HandEnd(_message.Message):
    __slots__ = ("view", "won", "forfeit")
    VIEW_FIELD_NUMBER: _ClassVar[int]
    WON_FIELD_NUMBER: _ClassVar[int]
    FORFEIT_FIELD_NUMBER: _ClassVar[int]
    view: _game_pb2.View
    won: bool
    forfeit: _game_pb2.FaultKind
    def __init__(self, view: _Optional[_Union[_game_pb2.View, _Mapping]] = ..., won: _Optional[bool] = ..., forfeit: _Optional[_Union[_game_pb2.FaultKind, str]] = ...) -> None: ...

class MatchEnd(_message.Message):
    __slots__ = ("verdict", "hands_won", "hands_lost", "key", "finished", "faults", "opponent")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    HANDS_LOST_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    verdict: Verdict
    hands_won: int
    hands_lost: int
    key: bytes
    finished: _containers.RepeatedCompositeFieldContainer[HandEnd]
    faults: _containers.RepeatedScalarFieldContainer[str]
    opponent: str
    def __init__(self, verdict: _Optional[_Union[Verdict, str]] = ..., hands_won: _Optional[int] = ..., hands_lost: _Optional[int] = ..., key: _Optional[bytes] = ..., finished: _Optional[_Iterable[_Union[HandEnd, _Mapping]]] = ..., faults: _Optional[_Iterable[str]] = ..., opponent: _Optional[str] = ...) -> None: ...

class Leave(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Goodbye(_message.Message):
    __slots__ = ("reason", "dismissed")
    REASON_FIELD_NUMBER: _ClassVar[int]
    DISMISSED_FIELD_NUMBER: _ClassVar[int]
    reason: str
    dismissed: bool
    def __init__(self, reason: _Optional[str] = ..., dismissed: _Optional[bool] = ...) -> None: ...

class Notice(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...
