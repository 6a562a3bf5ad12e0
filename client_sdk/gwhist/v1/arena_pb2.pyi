from gwhist.v1 import game_pb2 as _game_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTCOME_UNSPECIFIED: _ClassVar[Outcome]
    OUTCOME_PLAYED: _ClassVar[Outcome]
    OUTCOME_WALKOVER: _ClassVar[Outcome]
    OUTCOME_NO_RESULT: _ClassVar[Outcome]
    OUTCOME_NOT_PLAYED: _ClassVar[Outcome]

class MatchKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MATCH_KIND_UNSPECIFIED: _ClassVar[MatchKind]
    MATCH_KIND_TOURNAMENT: _ClassVar[MatchKind]
    MATCH_KIND_LADDER: _ClassVar[MatchKind]
    MATCH_KIND_PRACTICE: _ClassVar[MatchKind]
    MATCH_KIND_DUEL: _ClassVar[MatchKind]

class TournamentState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TOURNAMENT_STATE_UNSPECIFIED: _ClassVar[TournamentState]
    TOURNAMENT_STATE_UNFINISHED: _ClassVar[TournamentState]
    TOURNAMENT_STATE_FINISHED: _ClassVar[TournamentState]
    TOURNAMENT_STATE_CANCELLED: _ClassVar[TournamentState]
    TOURNAMENT_STATE_VOIDED: _ClassVar[TournamentState]

class PlacedBy(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PLACED_BY_UNSPECIFIED: _ClassVar[PlacedBy]
    PLACED_BY_SCORE: _ClassVar[PlacedBy]
    PLACED_BY_POINTS: _ClassVar[PlacedBy]
    PLACED_BY_RATING: _ClassVar[PlacedBy]
    PLACED_BY_ROUND: _ClassVar[PlacedBy]

class Pairing(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PAIRING_UNSPECIFIED: _ClassVar[Pairing]
    PAIRING_ROUND_ROBIN: _ClassVar[Pairing]
    PAIRING_GAUNTLET: _ClassVar[Pairing]
    PAIRING_PODIUM: _ClassVar[Pairing]
    PAIRING_KNOCKOUT: _ClassVar[Pairing]

class MarksFormat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MARKS_FORMAT_UNSPECIFIED: _ClassVar[MarksFormat]
    MARKS_FORMAT_JSON: _ClassVar[MarksFormat]
    MARKS_FORMAT_SPREADSHEET: _ClassVar[MarksFormat]

class BotKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BOT_KIND_UNSPECIFIED: _ClassVar[BotKind]
    BOT_KIND_HOSTED: _ClassVar[BotKind]
    BOT_KIND_REMOTE: _ClassVar[BotKind]
OUTCOME_UNSPECIFIED: Outcome
OUTCOME_PLAYED: Outcome
OUTCOME_WALKOVER: Outcome
OUTCOME_NO_RESULT: Outcome
OUTCOME_NOT_PLAYED: Outcome
MATCH_KIND_UNSPECIFIED: MatchKind
MATCH_KIND_TOURNAMENT: MatchKind
MATCH_KIND_LADDER: MatchKind
MATCH_KIND_PRACTICE: MatchKind
MATCH_KIND_DUEL: MatchKind
TOURNAMENT_STATE_UNSPECIFIED: TournamentState
TOURNAMENT_STATE_UNFINISHED: TournamentState
TOURNAMENT_STATE_FINISHED: TournamentState
TOURNAMENT_STATE_CANCELLED: TournamentState
TOURNAMENT_STATE_VOIDED: TournamentState
PLACED_BY_UNSPECIFIED: PlacedBy
PLACED_BY_SCORE: PlacedBy
PLACED_BY_POINTS: PlacedBy
PLACED_BY_RATING: PlacedBy
PLACED_BY_ROUND: PlacedBy
PAIRING_UNSPECIFIED: Pairing
PAIRING_ROUND_ROBIN: Pairing
PAIRING_GAUNTLET: Pairing
PAIRING_PODIUM: Pairing
PAIRING_KNOCKOUT: Pairing
MARKS_FORMAT_UNSPECIFIED: MarksFormat
MARKS_FORMAT_JSON: MarksFormat
MARKS_FORMAT_SPREADSHEET: MarksFormat
BOT_KIND_UNSPECIFIED: BotKind
BOT_KIND_HOSTED: BotKind
BOT_KIND_REMOTE: BotKind

class Error(_message.Message):
    __slots__ = ("message", "field", "remedy")
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    REMEDY_FIELD_NUMBER: _ClassVar[int]
    message: str
    field: str
    remedy: str
    def __init__(self, message: _Optional[str] = ..., field: _Optional[str] = ..., remedy: _Optional[str] = ...) -> None: ...

class Fault(_message.Message):
    __slots__ = ("bot", "kind", "detail", "count", "hands")
    BOT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    bot: str
    kind: _game_pb2.FaultKind
    detail: str
    count: int
    hands: int
    def __init__(self, bot: _Optional[str] = ..., kind: _Optional[_Union[_game_pb2.FaultKind, str]] = ..., detail: _Optional[str] = ..., count: _Optional[int] = ..., hands: _Optional[int] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("id", "bots", "versions", "hands_won", "points", "faults", "outcome", "kind", "rules", "rated", "tournament", "finished_at", "note", "luck", "voided", "hidden", "cpu_s", "wall_s", "disqualified")
    ID_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    RATED_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    FINISHED_AT_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    LUCK_FIELD_NUMBER: _ClassVar[int]
    VOIDED_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    CPU_S_FIELD_NUMBER: _ClassVar[int]
    WALL_S_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    id: str
    bots: _containers.RepeatedScalarFieldContainer[str]
    versions: _containers.RepeatedScalarFieldContainer[str]
    hands_won: _containers.RepeatedScalarFieldContainer[int]
    points: _containers.RepeatedScalarFieldContainer[float]
    faults: _containers.RepeatedCompositeFieldContainer[Fault]
    outcome: Outcome
    kind: MatchKind
    rules: _game_pb2.Rules
    rated: bool
    tournament: str
    finished_at: str
    note: str
    luck: float
    voided: bool
    hidden: bool
    cpu_s: _containers.RepeatedScalarFieldContainer[float]
    wall_s: _containers.RepeatedScalarFieldContainer[float]
    disqualified: bool
    def __init__(self, id: _Optional[str] = ..., bots: _Optional[_Iterable[str]] = ..., versions: _Optional[_Iterable[str]] = ..., hands_won: _Optional[_Iterable[int]] = ..., points: _Optional[_Iterable[float]] = ..., faults: _Optional[_Iterable[_Union[Fault, _Mapping]]] = ..., outcome: _Optional[_Union[Outcome, str]] = ..., kind: _Optional[_Union[MatchKind, str]] = ..., rules: _Optional[_Union[_game_pb2.Rules, str]] = ..., rated: _Optional[bool] = ..., tournament: _Optional[str] = ..., finished_at: _Optional[str] = ..., note: _Optional[str] = ..., luck: _Optional[float] = ..., voided: _Optional[bool] = ..., hidden: _Optional[bool] = ..., cpu_s: _Optional[_Iterable[float]] = ..., wall_s: _Optional[_Iterable[float]] = ..., disqualified: _Optional[bool] = ...) -> None: ...

class Hand(_message.Message):
    __slots__ = ("dealer", "winner", "forfeit", "leader_hand", "dealer_hand", "stock", "plays", "luck", "reason")
    DEALER_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    FORFEIT_FIELD_NUMBER: _ClassVar[int]
    LEADER_HAND_FIELD_NUMBER: _ClassVar[int]
    DEALER_HAND_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    PLAYS_FIELD_NUMBER: _ClassVar[int]
    LUCK_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    dealer: int
    winner: int
    forfeit: _game_pb2.FaultKind
    leader_hand: bytes
    dealer_hand: bytes
    stock: bytes
    plays: bytes
    luck: float
    reason: str
    def __init__(self, dealer: _Optional[int] = ..., winner: _Optional[int] = ..., forfeit: _Optional[_Union[_game_pb2.FaultKind, str]] = ..., leader_hand: _Optional[bytes] = ..., dealer_hand: _Optional[bytes] = ..., stock: _Optional[bytes] = ..., plays: _Optional[bytes] = ..., luck: _Optional[float] = ..., reason: _Optional[str] = ...) -> None: ...

class Rating(_message.Message):
    __slots__ = ("name", "version", "mu", "sigma", "rating", "hands", "hands_won", "provisional", "rank", "group", "close_to_next", "faults", "team", "remote")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MU_FIELD_NUMBER: _ClassVar[int]
    SIGMA_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    CLOSE_TO_NEXT_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    REMOTE_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    mu: float
    sigma: float
    rating: float
    hands: int
    hands_won: int
    provisional: bool
    rank: int
    group: int
    close_to_next: bool
    faults: int
    team: str
    remote: bool
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., mu: _Optional[float] = ..., sigma: _Optional[float] = ..., rating: _Optional[float] = ..., hands: _Optional[int] = ..., hands_won: _Optional[int] = ..., provisional: _Optional[bool] = ..., rank: _Optional[int] = ..., group: _Optional[int] = ..., close_to_next: _Optional[bool] = ..., faults: _Optional[int] = ..., team: _Optional[str] = ..., remote: _Optional[bool] = ...) -> None: ...

class GetRatingsRequest(_message.Message):
    __slots__ = ("rules", "raw")
    RULES_FIELD_NUMBER: _ClassVar[int]
    RAW_FIELD_NUMBER: _ClassVar[int]
    rules: _game_pb2.Rules
    raw: bool
    def __init__(self, rules: _Optional[_Union[_game_pb2.Rules, str]] = ..., raw: _Optional[bool] = ...) -> None: ...

class GetRatingsResponse(_message.Message):
    __slots__ = ("ratings",)
    RATINGS_FIELD_NUMBER: _ClassVar[int]
    ratings: _containers.RepeatedCompositeFieldContainer[Rating]
    def __init__(self, ratings: _Optional[_Iterable[_Union[Rating, _Mapping]]] = ...) -> None: ...

class GetBotRequest(_message.Message):
    __slots__ = ("name", "rules", "raw")
    NAME_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    RAW_FIELD_NUMBER: _ClassVar[int]
    name: str
    rules: _game_pb2.Rules
    raw: bool
    def __init__(self, name: _Optional[str] = ..., rules: _Optional[_Union[_game_pb2.Rules, str]] = ..., raw: _Optional[bool] = ...) -> None: ...

class BotVersion(_message.Message):
    __slots__ = ("version", "created_at", "current", "rating", "group")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    CURRENT_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    version: str
    created_at: str
    current: bool
    rating: Rating
    group: int
    def __init__(self, version: _Optional[str] = ..., created_at: _Optional[str] = ..., current: _Optional[bool] = ..., rating: _Optional[_Union[Rating, _Mapping]] = ..., group: _Optional[int] = ...) -> None: ...

class HeadToHead(_message.Message):
    __slots__ = ("opponent", "version", "matches", "hands", "hands_won", "predicted")
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_FIELD_NUMBER: _ClassVar[int]
    opponent: str
    version: str
    matches: int
    hands: int
    hands_won: int
    predicted: float
    def __init__(self, opponent: _Optional[str] = ..., version: _Optional[str] = ..., matches: _Optional[int] = ..., hands: _Optional[int] = ..., hands_won: _Optional[int] = ..., predicted: _Optional[float] = ...) -> None: ...

class GetBotResponse(_message.Message):
    __slots__ = ("name", "team", "versions", "head_to_head", "status", "version")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    HEAD_TO_HEAD_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    team: str
    versions: _containers.RepeatedCompositeFieldContainer[BotVersion]
    head_to_head: _containers.RepeatedCompositeFieldContainer[HeadToHead]
    status: str
    version: str
    def __init__(self, name: _Optional[str] = ..., team: _Optional[str] = ..., versions: _Optional[_Iterable[_Union[BotVersion, _Mapping]]] = ..., head_to_head: _Optional[_Iterable[_Union[HeadToHead, _Mapping]]] = ..., status: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class ListMatchesRequest(_message.Message):
    __slots__ = ("tournament", "bot", "opponent", "limit", "before", "rated_under")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    RATED_UNDER_FIELD_NUMBER: _ClassVar[int]
    tournament: str
    bot: str
    opponent: str
    limit: int
    before: str
    rated_under: _game_pb2.Rules
    def __init__(self, tournament: _Optional[str] = ..., bot: _Optional[str] = ..., opponent: _Optional[str] = ..., limit: _Optional[int] = ..., before: _Optional[str] = ..., rated_under: _Optional[_Union[_game_pb2.Rules, str]] = ...) -> None: ...

class ListMatchesResponse(_message.Message):
    __slots__ = ("matches",)
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[Match]
    def __init__(self, matches: _Optional[_Iterable[_Union[Match, _Mapping]]] = ...) -> None: ...

class GetRecordRequest(_message.Message):
    __slots__ = ("match", "first_hand", "limit")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    FIRST_HAND_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    match: str
    first_hand: int
    limit: int
    def __init__(self, match: _Optional[str] = ..., first_hand: _Optional[int] = ..., limit: _Optional[int] = ...) -> None: ...

class GetRecordResponse(_message.Message):
    __slots__ = ("match", "format", "key", "key_hash", "hands", "first_forfeits", "opponent_label")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    KEY_HASH_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    FIRST_FORFEITS_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_LABEL_FIELD_NUMBER: _ClassVar[int]
    match: Match
    format: _game_pb2.Format
    key: bytes
    key_hash: bytes
    hands: _containers.RepeatedCompositeFieldContainer[Hand]
    first_forfeits: _containers.RepeatedScalarFieldContainer[int]
    opponent_label: str
    def __init__(self, match: _Optional[_Union[Match, _Mapping]] = ..., format: _Optional[_Union[_game_pb2.Format, _Mapping]] = ..., key: _Optional[bytes] = ..., key_hash: _Optional[bytes] = ..., hands: _Optional[_Iterable[_Union[Hand, _Mapping]]] = ..., first_forfeits: _Optional[_Iterable[int]] = ..., opponent_label: _Optional[str] = ...) -> None: ...

class GetLogsRequest(_message.Message):
    __slots__ = ("match", "bot")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    match: str
    bot: str
    def __init__(self, match: _Optional[str] = ..., bot: _Optional[str] = ...) -> None: ...

class Log(_message.Message):
    __slots__ = ("bot", "text")
    BOT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    bot: str
    text: str
    def __init__(self, bot: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class GetLogsResponse(_message.Message):
    __slots__ = ("logs",)
    LOGS_FIELD_NUMBER: _ClassVar[int]
    logs: _containers.RepeatedCompositeFieldContainer[Log]
    def __init__(self, logs: _Optional[_Iterable[_Union[Log, _Mapping]]] = ...) -> None: ...

class Tournament(_message.Message):
    __slots__ = ("id", "state", "format", "cycles", "bots", "matches_total", "matches_done", "created_at", "seconds_left", "waiting_for", "name", "pairing", "hidden", "luck", "placed_by", "opponents")
    ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    CYCLES_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    MATCHES_TOTAL_FIELD_NUMBER: _ClassVar[int]
    MATCHES_DONE_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    SECONDS_LEFT_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PAIRING_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    LUCK_FIELD_NUMBER: _ClassVar[int]
    PLACED_BY_FIELD_NUMBER: _ClassVar[int]
    OPPONENTS_FIELD_NUMBER: _ClassVar[int]
    id: str
    state: TournamentState
    format: _game_pb2.Format
    cycles: int
    bots: int
    matches_total: int
    matches_done: int
    created_at: str
    seconds_left: float
    waiting_for: str
    name: str
    pairing: Pairing
    hidden: bool
    luck: bool
    placed_by: PlacedBy
    opponents: int
    def __init__(self, id: _Optional[str] = ..., state: _Optional[_Union[TournamentState, str]] = ..., format: _Optional[_Union[_game_pb2.Format, _Mapping]] = ..., cycles: _Optional[int] = ..., bots: _Optional[int] = ..., matches_total: _Optional[int] = ..., matches_done: _Optional[int] = ..., created_at: _Optional[str] = ..., seconds_left: _Optional[float] = ..., waiting_for: _Optional[str] = ..., name: _Optional[str] = ..., pairing: _Optional[_Union[Pairing, str]] = ..., hidden: _Optional[bool] = ..., luck: _Optional[bool] = ..., placed_by: _Optional[_Union[PlacedBy, str]] = ..., opponents: _Optional[int] = ...) -> None: ...

class WinRate(_message.Message):
    __slots__ = ("win_rate", "interval")
    WIN_RATE_FIELD_NUMBER: _ClassVar[int]
    INTERVAL_FIELD_NUMBER: _ClassVar[int]
    win_rate: float
    interval: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, win_rate: _Optional[float] = ..., interval: _Optional[_Iterable[float]] = ...) -> None: ...

class Versus(_message.Message):
    __slots__ = ("opponent", "hands", "hands_won", "win_rate", "interval", "adjusted", "share")
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    WIN_RATE_FIELD_NUMBER: _ClassVar[int]
    INTERVAL_FIELD_NUMBER: _ClassVar[int]
    ADJUSTED_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    opponent: str
    hands: int
    hands_won: int
    win_rate: float
    interval: _containers.RepeatedScalarFieldContainer[float]
    adjusted: WinRate
    share: float
    def __init__(self, opponent: _Optional[str] = ..., hands: _Optional[int] = ..., hands_won: _Optional[int] = ..., win_rate: _Optional[float] = ..., interval: _Optional[_Iterable[float]] = ..., adjusted: _Optional[_Union[WinRate, _Mapping]] = ..., share: _Optional[float] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("place", "name", "team", "version", "points", "won", "drawn", "lost", "hands_won", "hands", "faults", "chance_first", "place_range", "versus", "team_removed", "score", "score_interval", "remote", "marked", "rating")
    PLACE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    WON_FIELD_NUMBER: _ClassVar[int]
    DRAWN_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    CHANCE_FIRST_FIELD_NUMBER: _ClassVar[int]
    PLACE_RANGE_FIELD_NUMBER: _ClassVar[int]
    VERSUS_FIELD_NUMBER: _ClassVar[int]
    TEAM_REMOVED_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SCORE_INTERVAL_FIELD_NUMBER: _ClassVar[int]
    REMOTE_FIELD_NUMBER: _ClassVar[int]
    MARKED_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    place: int
    name: str
    team: str
    version: str
    points: float
    won: int
    drawn: int
    lost: int
    hands_won: int
    hands: int
    faults: int
    chance_first: float
    place_range: _containers.RepeatedScalarFieldContainer[int]
    versus: _containers.RepeatedCompositeFieldContainer[Versus]
    team_removed: bool
    score: float
    score_interval: _containers.RepeatedScalarFieldContainer[float]
    remote: bool
    marked: bool
    rating: float
    def __init__(self, place: _Optional[int] = ..., name: _Optional[str] = ..., team: _Optional[str] = ..., version: _Optional[str] = ..., points: _Optional[float] = ..., won: _Optional[int] = ..., drawn: _Optional[int] = ..., lost: _Optional[int] = ..., hands_won: _Optional[int] = ..., hands: _Optional[int] = ..., faults: _Optional[int] = ..., chance_first: _Optional[float] = ..., place_range: _Optional[_Iterable[int]] = ..., versus: _Optional[_Iterable[_Union[Versus, _Mapping]]] = ..., team_removed: _Optional[bool] = ..., score: _Optional[float] = ..., score_interval: _Optional[_Iterable[float]] = ..., remote: _Optional[bool] = ..., marked: _Optional[bool] = ..., rating: _Optional[float] = ...) -> None: ...

class Surprise(_message.Message):
    __slots__ = ("bot", "opponent", "hands", "share", "predicted")
    BOT_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_FIELD_NUMBER: _ClassVar[int]
    bot: str
    opponent: str
    hands: int
    share: float
    predicted: float
    def __init__(self, bot: _Optional[str] = ..., opponent: _Optional[str] = ..., hands: _Optional[int] = ..., share: _Optional[float] = ..., predicted: _Optional[float] = ...) -> None: ...

class Tie(_message.Message):
    __slots__ = ("round", "bots", "seeds", "hands_won", "matches", "winner", "disqualified")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    SEEDS_FIELD_NUMBER: _ClassVar[int]
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    round: int
    bots: _containers.RepeatedScalarFieldContainer[str]
    seeds: _containers.RepeatedScalarFieldContainer[int]
    hands_won: _containers.RepeatedScalarFieldContainer[int]
    matches: _containers.RepeatedScalarFieldContainer[str]
    winner: str
    disqualified: _containers.RepeatedScalarFieldContainer[bool]
    def __init__(self, round: _Optional[int] = ..., bots: _Optional[_Iterable[str]] = ..., seeds: _Optional[_Iterable[int]] = ..., hands_won: _Optional[_Iterable[int]] = ..., matches: _Optional[_Iterable[str]] = ..., winner: _Optional[str] = ..., disqualified: _Optional[_Iterable[bool]] = ...) -> None: ...

class Podium(_message.Message):
    __slots__ = ("places", "chance", "sure", "max_matches")
    PLACES_FIELD_NUMBER: _ClassVar[int]
    CHANCE_FIELD_NUMBER: _ClassVar[int]
    SURE_FIELD_NUMBER: _ClassVar[int]
    MAX_MATCHES_FIELD_NUMBER: _ClassVar[int]
    places: int
    chance: float
    sure: bool
    max_matches: int
    def __init__(self, places: _Optional[int] = ..., chance: _Optional[float] = ..., sure: _Optional[bool] = ..., max_matches: _Optional[int] = ...) -> None: ...

class CrosstableRow(_message.Message):
    __slots__ = ("hands_won", "matches", "walkovers", "shares")
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    WALKOVERS_FIELD_NUMBER: _ClassVar[int]
    SHARES_FIELD_NUMBER: _ClassVar[int]
    hands_won: _containers.RepeatedScalarFieldContainer[int]
    matches: _containers.RepeatedScalarFieldContainer[int]
    walkovers: _containers.RepeatedScalarFieldContainer[int]
    shares: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, hands_won: _Optional[_Iterable[int]] = ..., matches: _Optional[_Iterable[int]] = ..., walkovers: _Optional[_Iterable[int]] = ..., shares: _Optional[_Iterable[float]] = ...) -> None: ...

class UploadBundleRequest(_message.Message):
    __slots__ = ("chunk",)
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    chunk: bytes
    def __init__(self, chunk: _Optional[bytes] = ...) -> None: ...

class UploadBundleResponse(_message.Message):
    __slots__ = ("bundle", "name")
    BUNDLE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    bundle: str
    name: str
    def __init__(self, bundle: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class BotChoice(_message.Message):
    __slots__ = ("name", "bundle", "origin")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    name: str
    bundle: str
    origin: str
    def __init__(self, name: _Optional[str] = ..., bundle: _Optional[str] = ..., origin: _Optional[str] = ...) -> None: ...

class StartTournamentRequest(_message.Message):
    __slots__ = ("bots", "format", "cycles", "jobs", "seed", "sandbox", "against", "podium", "max_matches", "knockout", "name", "from_tournament", "top", "as_of", "hidden", "no_luck", "place_by", "opponents")
    BOTS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    CYCLES_FIELD_NUMBER: _ClassVar[int]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SANDBOX_FIELD_NUMBER: _ClassVar[int]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    PODIUM_FIELD_NUMBER: _ClassVar[int]
    MAX_MATCHES_FIELD_NUMBER: _ClassVar[int]
    KNOCKOUT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    FROM_TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    NO_LUCK_FIELD_NUMBER: _ClassVar[int]
    PLACE_BY_FIELD_NUMBER: _ClassVar[int]
    OPPONENTS_FIELD_NUMBER: _ClassVar[int]
    bots: _containers.RepeatedCompositeFieldContainer[BotChoice]
    format: _game_pb2.Format
    cycles: int
    jobs: int
    seed: str
    sandbox: bool
    against: _containers.RepeatedCompositeFieldContainer[BotChoice]
    podium: int
    max_matches: int
    knockout: bool
    name: str
    from_tournament: str
    top: int
    as_of: str
    hidden: bool
    no_luck: bool
    place_by: PlacedBy
    opponents: int
    def __init__(self, bots: _Optional[_Iterable[_Union[BotChoice, _Mapping]]] = ..., format: _Optional[_Union[_game_pb2.Format, _Mapping]] = ..., cycles: _Optional[int] = ..., jobs: _Optional[int] = ..., seed: _Optional[str] = ..., sandbox: _Optional[bool] = ..., against: _Optional[_Iterable[_Union[BotChoice, _Mapping]]] = ..., podium: _Optional[int] = ..., max_matches: _Optional[int] = ..., knockout: _Optional[bool] = ..., name: _Optional[str] = ..., from_tournament: _Optional[str] = ..., top: _Optional[int] = ..., as_of: _Optional[str] = ..., hidden: _Optional[bool] = ..., no_luck: _Optional[bool] = ..., place_by: _Optional[_Union[PlacedBy, str]] = ..., opponents: _Optional[int] = ...) -> None: ...

class StartTournamentResponse(_message.Message):
    __slots__ = ("tournament", "expected_s", "longest_s")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_S_FIELD_NUMBER: _ClassVar[int]
    LONGEST_S_FIELD_NUMBER: _ClassVar[int]
    tournament: Tournament
    expected_s: float
    longest_s: float
    def __init__(self, tournament: _Optional[_Union[Tournament, _Mapping]] = ..., expected_s: _Optional[float] = ..., longest_s: _Optional[float] = ...) -> None: ...

class ResumeTournamentRequest(_message.Message):
    __slots__ = ("id", "jobs")
    ID_FIELD_NUMBER: _ClassVar[int]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    id: str
    jobs: int
    def __init__(self, id: _Optional[str] = ..., jobs: _Optional[int] = ...) -> None: ...

class ResumeTournamentResponse(_message.Message):
    __slots__ = ("tournament",)
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    tournament: Tournament
    def __init__(self, tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class WatchTournamentRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class WatchTournamentResponse(_message.Message):
    __slots__ = ("tournament",)
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    tournament: Tournament
    def __init__(self, tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class GetTournamentRequest(_message.Message):
    __slots__ = ("id", "without_ratings")
    ID_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_RATINGS_FIELD_NUMBER: _ClassVar[int]
    id: str
    without_ratings: bool
    def __init__(self, id: _Optional[str] = ..., without_ratings: _Optional[bool] = ...) -> None: ...

class GetTournamentResponse(_message.Message):
    __slots__ = ("tournament", "standings", "crosstable", "ratings", "bracket", "podium", "matches_struck", "surprises")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    CROSSTABLE_FIELD_NUMBER: _ClassVar[int]
    RATINGS_FIELD_NUMBER: _ClassVar[int]
    BRACKET_FIELD_NUMBER: _ClassVar[int]
    PODIUM_FIELD_NUMBER: _ClassVar[int]
    MATCHES_STRUCK_FIELD_NUMBER: _ClassVar[int]
    SURPRISES_FIELD_NUMBER: _ClassVar[int]
    tournament: Tournament
    standings: _containers.RepeatedCompositeFieldContainer[Standing]
    crosstable: _containers.RepeatedCompositeFieldContainer[CrosstableRow]
    ratings: _containers.RepeatedCompositeFieldContainer[Rating]
    bracket: _containers.RepeatedCompositeFieldContainer[Tie]
    podium: Podium
    matches_struck: int
    surprises: _containers.RepeatedCompositeFieldContainer[Surprise]
    def __init__(self, tournament: _Optional[_Union[Tournament, _Mapping]] = ..., standings: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ..., crosstable: _Optional[_Iterable[_Union[CrosstableRow, _Mapping]]] = ..., ratings: _Optional[_Iterable[_Union[Rating, _Mapping]]] = ..., bracket: _Optional[_Iterable[_Union[Tie, _Mapping]]] = ..., podium: _Optional[_Union[Podium, _Mapping]] = ..., matches_struck: _Optional[int] = ..., surprises: _Optional[_Iterable[_Union[Surprise, _Mapping]]] = ...) -> None: ...

class ListTournamentsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListTournamentsResponse(_message.Message):
    __slots__ = ("tournaments",)
    TOURNAMENTS_FIELD_NUMBER: _ClassVar[int]
    tournaments: _containers.RepeatedCompositeFieldContainer[Tournament]
    def __init__(self, tournaments: _Optional[_Iterable[_Union[Tournament, _Mapping]]] = ...) -> None: ...

class CancelTournamentRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class CancelTournamentResponse(_message.Message):
    __slots__ = ("tournament",)
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    tournament: Tournament
    def __init__(self, tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class VoidTournamentRequest(_message.Message):
    __slots__ = ("id", "reason")
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    id: str
    reason: Reason
    def __init__(self, id: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class VoidTournamentResponse(_message.Message):
    __slots__ = ("tournament",)
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    tournament: Tournament
    def __init__(self, tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class RevealTournamentRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class RevealTournamentResponse(_message.Message):
    __slots__ = ("tournament",)
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    tournament: Tournament
    def __init__(self, tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class Reason(_message.Message):
    __slots__ = ("text", "by")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    text: str
    by: str
    def __init__(self, text: _Optional[str] = ..., by: _Optional[str] = ...) -> None: ...

class Correction(_message.Message):
    __slots__ = ("at", "by", "action", "subject", "reason", "matches")
    AT_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    at: str
    by: str
    action: str
    subject: str
    reason: str
    matches: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, at: _Optional[str] = ..., by: _Optional[str] = ..., action: _Optional[str] = ..., subject: _Optional[str] = ..., reason: _Optional[str] = ..., matches: _Optional[_Iterable[str]] = ...) -> None: ...

class VoidMatchRequest(_message.Message):
    __slots__ = ("match", "reason")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    match: str
    reason: Reason
    def __init__(self, match: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class VoidMatchResponse(_message.Message):
    __slots__ = ("correction", "tournament")
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    correction: Correction
    tournament: Tournament
    def __init__(self, correction: _Optional[_Union[Correction, _Mapping]] = ..., tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class RematchRequest(_message.Message):
    __slots__ = ("tournament", "bot", "reason")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    tournament: str
    bot: str
    reason: Reason
    def __init__(self, tournament: _Optional[str] = ..., bot: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class RematchResponse(_message.Message):
    __slots__ = ("correction", "tournament")
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    correction: Correction
    tournament: Tournament
    def __init__(self, correction: _Optional[_Union[Correction, _Mapping]] = ..., tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class DisqualifyTeamRequest(_message.Message):
    __slots__ = ("name", "reason")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    reason: Reason
    def __init__(self, name: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class DisqualifyTeamResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReinstateTeamRequest(_message.Message):
    __slots__ = ("name", "reason")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    reason: Reason
    def __init__(self, name: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class ReinstateTeamResponse(_message.Message):
    __slots__ = ("tournaments",)
    TOURNAMENTS_FIELD_NUMBER: _ClassVar[int]
    tournaments: _containers.RepeatedCompositeFieldContainer[Tournament]
    def __init__(self, tournaments: _Optional[_Iterable[_Union[Tournament, _Mapping]]] = ...) -> None: ...

class ListCorrectionsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListCorrectionsResponse(_message.Message):
    __slots__ = ("corrections",)
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    corrections: _containers.RepeatedCompositeFieldContainer[Correction]
    def __init__(self, corrections: _Optional[_Iterable[_Union[Correction, _Mapping]]] = ...) -> None: ...

class GetIdentityRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetIdentityResponse(_message.Message):
    __slots__ = ("organiser", "team", "deadline", "release", "unpacked_mb", "files", "staff", "members", "can_join", "student", "tutor", "wheels")
    ORGANISER_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    RELEASE_FIELD_NUMBER: _ClassVar[int]
    UNPACKED_MB_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    STAFF_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    CAN_JOIN_FIELD_NUMBER: _ClassVar[int]
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    TUTOR_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    organiser: bool
    team: str
    deadline: str
    release: str
    unpacked_mb: int
    files: int
    staff: str
    members: _containers.RepeatedCompositeFieldContainer[Member]
    can_join: bool
    student: str
    tutor: bool
    wheels: str
    def __init__(self, organiser: _Optional[bool] = ..., team: _Optional[str] = ..., deadline: _Optional[str] = ..., release: _Optional[str] = ..., unpacked_mb: _Optional[int] = ..., files: _Optional[int] = ..., staff: _Optional[str] = ..., members: _Optional[_Iterable[_Union[Member, _Mapping]]] = ..., can_join: _Optional[bool] = ..., student: _Optional[str] = ..., tutor: _Optional[bool] = ..., wheels: _Optional[str] = ...) -> None: ...

class Member(_message.Message):
    __slots__ = ("name", "email", "login", "ids", "token")
    NAME_FIELD_NUMBER: _ClassVar[int]
    EMAIL_FIELD_NUMBER: _ClassVar[int]
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    name: str
    email: str
    login: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    token: str
    def __init__(self, name: _Optional[str] = ..., email: _Optional[str] = ..., login: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., token: _Optional[str] = ...) -> None: ...

class RosterEntry(_message.Message):
    __slots__ = ("team", "member")
    TEAM_FIELD_NUMBER: _ClassVar[int]
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    team: str
    member: Member
    def __init__(self, team: _Optional[str] = ..., member: _Optional[_Union[Member, _Mapping]] = ...) -> None: ...

class ImportRosterRequest(_message.Message):
    __slots__ = ("entries", "individual", "dry_run", "file", "file_name", "column", "group_prefix", "headings", "drop_missing", "allow_similar")
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    INDIVIDUAL_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    GROUP_PREFIX_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    DROP_MISSING_FIELD_NUMBER: _ClassVar[int]
    ALLOW_SIMILAR_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[RosterEntry]
    individual: bool
    dry_run: bool
    file: _containers.RepeatedScalarFieldContainer[bytes]
    file_name: str
    column: str
    group_prefix: str
    headings: _containers.RepeatedScalarFieldContainer[str]
    drop_missing: bool
    allow_similar: bool
    def __init__(self, entries: _Optional[_Iterable[_Union[RosterEntry, _Mapping]]] = ..., individual: _Optional[bool] = ..., dry_run: _Optional[bool] = ..., file: _Optional[_Iterable[bytes]] = ..., file_name: _Optional[str] = ..., column: _Optional[str] = ..., group_prefix: _Optional[str] = ..., headings: _Optional[_Iterable[str]] = ..., drop_missing: _Optional[bool] = ..., allow_similar: _Optional[bool] = ...) -> None: ...

class ImportedTeam(_message.Message):
    __slots__ = ("name", "token", "members", "is_new")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    IS_NEW_FIELD_NUMBER: _ClassVar[int]
    name: str
    token: str
    members: _containers.RepeatedCompositeFieldContainer[Member]
    is_new: bool
    def __init__(self, name: _Optional[str] = ..., token: _Optional[str] = ..., members: _Optional[_Iterable[_Union[Member, _Mapping]]] = ..., is_new: _Optional[bool] = ...) -> None: ...

class ImportRosterResponse(_message.Message):
    __slots__ = ("teams", "entry_teams", "members_added", "moved", "notes", "csv", "missing", "ended_tokens", "entry_tokens", "other_tokens")
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    ENTRY_TEAMS_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_ADDED_FIELD_NUMBER: _ClassVar[int]
    MOVED_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    CSV_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    ENDED_TOKENS_FIELD_NUMBER: _ClassVar[int]
    ENTRY_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OTHER_TOKENS_FIELD_NUMBER: _ClassVar[int]
    teams: _containers.RepeatedCompositeFieldContainer[ImportedTeam]
    entry_teams: _containers.RepeatedScalarFieldContainer[str]
    members_added: int
    moved: _containers.RepeatedCompositeFieldContainer[RosterEntry]
    notes: _containers.RepeatedScalarFieldContainer[str]
    csv: str
    missing: _containers.RepeatedCompositeFieldContainer[RosterEntry]
    ended_tokens: _containers.RepeatedScalarFieldContainer[str]
    entry_tokens: _containers.RepeatedScalarFieldContainer[str]
    other_tokens: _containers.RepeatedCompositeFieldContainer[IssuedToken]
    def __init__(self, teams: _Optional[_Iterable[_Union[ImportedTeam, _Mapping]]] = ..., entry_teams: _Optional[_Iterable[str]] = ..., members_added: _Optional[int] = ..., moved: _Optional[_Iterable[_Union[RosterEntry, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ..., csv: _Optional[str] = ..., missing: _Optional[_Iterable[_Union[RosterEntry, _Mapping]]] = ..., ended_tokens: _Optional[_Iterable[str]] = ..., entry_tokens: _Optional[_Iterable[str]] = ..., other_tokens: _Optional[_Iterable[_Union[IssuedToken, _Mapping]]] = ...) -> None: ...

class GetMarksRequest(_message.Message):
    __slots__ = ("tournament", "unfinished", "format", "file", "file_name", "headings")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    UNFINISHED_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    tournament: str
    unfinished: bool
    format: MarksFormat
    file: _containers.RepeatedScalarFieldContainer[bytes]
    file_name: str
    headings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, tournament: _Optional[str] = ..., unfinished: _Optional[bool] = ..., format: _Optional[_Union[MarksFormat, str]] = ..., file: _Optional[_Iterable[bytes]] = ..., file_name: _Optional[str] = ..., headings: _Optional[_Iterable[str]] = ...) -> None: ...

class GetMarksResponse(_message.Message):
    __slots__ = ("file", "warnings")
    FILE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    file: bytes
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, file: _Optional[bytes] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class Copies(_message.Message):
    __slots__ = ("teams", "same_as", "files", "similarity")
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    SAME_AS_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    teams: _containers.RepeatedScalarFieldContainer[str]
    same_as: str
    files: _containers.RepeatedScalarFieldContainer[str]
    similarity: float
    def __init__(self, teams: _Optional[_Iterable[str]] = ..., same_as: _Optional[str] = ..., files: _Optional[_Iterable[str]] = ..., similarity: _Optional[float] = ...) -> None: ...

class ListCopiesRequest(_message.Message):
    __slots__ = ("assignment",)
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    assignment: str
    def __init__(self, assignment: _Optional[str] = ...) -> None: ...

class ListCopiesResponse(_message.Message):
    __slots__ = ("groups", "remote_bots", "exact_only")
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    REMOTE_BOTS_FIELD_NUMBER: _ClassVar[int]
    EXACT_ONLY_FIELD_NUMBER: _ClassVar[int]
    groups: _containers.RepeatedCompositeFieldContainer[Copies]
    remote_bots: _containers.RepeatedScalarFieldContainer[str]
    exact_only: bool
    def __init__(self, groups: _Optional[_Iterable[_Union[Copies, _Mapping]]] = ..., remote_bots: _Optional[_Iterable[str]] = ..., exact_only: _Optional[bool] = ...) -> None: ...

class ExtendDeadlineRequest(_message.Message):
    __slots__ = ("team", "time", "reason", "assignment")
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    team: str
    time: str
    reason: Reason
    assignment: str
    def __init__(self, team: _Optional[str] = ..., time: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ..., assignment: _Optional[str] = ...) -> None: ...

class ExtendDeadlineResponse(_message.Message):
    __slots__ = ("deadline",)
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    deadline: str
    def __init__(self, deadline: _Optional[str] = ...) -> None: ...

class HistoryEntry(_message.Message):
    __slots__ = ("at", "team", "action", "bot", "version", "late", "refused", "problem", "by_organiser", "by", "assignment")
    AT_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    LATE_FIELD_NUMBER: _ClassVar[int]
    REFUSED_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    BY_ORGANISER_FIELD_NUMBER: _ClassVar[int]
    BY_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    at: str
    team: str
    action: str
    bot: str
    version: str
    late: bool
    refused: bool
    problem: str
    by_organiser: bool
    by: str
    assignment: str
    def __init__(self, at: _Optional[str] = ..., team: _Optional[str] = ..., action: _Optional[str] = ..., bot: _Optional[str] = ..., version: _Optional[str] = ..., late: _Optional[bool] = ..., refused: _Optional[bool] = ..., problem: _Optional[str] = ..., by_organiser: _Optional[bool] = ..., by: _Optional[str] = ..., assignment: _Optional[str] = ...) -> None: ...

class ListHistoryRequest(_message.Message):
    __slots__ = ("team",)
    TEAM_FIELD_NUMBER: _ClassVar[int]
    team: str
    def __init__(self, team: _Optional[str] = ...) -> None: ...

class ListHistoryResponse(_message.Message):
    __slots__ = ("entries",)
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[HistoryEntry]
    def __init__(self, entries: _Optional[_Iterable[_Union[HistoryEntry, _Mapping]]] = ...) -> None: ...

class OwnBot(_message.Message):
    __slots__ = ("bot", "other_versions")
    BOT_FIELD_NUMBER: _ClassVar[int]
    OTHER_VERSIONS_FIELD_NUMBER: _ClassVar[int]
    bot: Entrant
    other_versions: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, bot: _Optional[_Union[Entrant, _Mapping]] = ..., other_versions: _Optional[_Iterable[str]] = ...) -> None: ...

class OwnMatch(_message.Message):
    __slots__ = ("id", "bot", "finished_at")
    ID_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    FINISHED_AT_FIELD_NUMBER: _ClassVar[int]
    id: str
    bot: str
    finished_at: str
    def __init__(self, id: _Optional[str] = ..., bot: _Optional[str] = ..., finished_at: _Optional[str] = ...) -> None: ...

class GetMyTeamRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetMyTeamResponse(_message.Message):
    __slots__ = ("bots", "pending", "history", "last_log", "matches", "is_late", "disqualified", "uploads_left", "uploads_per_hour", "bots_per_team", "withdrawn", "format", "storage_mb", "stored_mb")
    BOTS_FIELD_NUMBER: _ClassVar[int]
    PENDING_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    LAST_LOG_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    IS_LATE_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    UPLOADS_LEFT_FIELD_NUMBER: _ClassVar[int]
    UPLOADS_PER_HOUR_FIELD_NUMBER: _ClassVar[int]
    BOTS_PER_TEAM_FIELD_NUMBER: _ClassVar[int]
    WITHDRAWN_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    STORAGE_MB_FIELD_NUMBER: _ClassVar[int]
    STORED_MB_FIELD_NUMBER: _ClassVar[int]
    bots: _containers.RepeatedCompositeFieldContainer[OwnBot]
    pending: int
    history: _containers.RepeatedCompositeFieldContainer[HistoryEntry]
    last_log: str
    matches: _containers.RepeatedCompositeFieldContainer[OwnMatch]
    is_late: bool
    disqualified: bool
    uploads_left: int
    uploads_per_hour: int
    bots_per_team: int
    withdrawn: _containers.RepeatedCompositeFieldContainer[OwnBot]
    format: _game_pb2.Format
    storage_mb: int
    stored_mb: float
    def __init__(self, bots: _Optional[_Iterable[_Union[OwnBot, _Mapping]]] = ..., pending: _Optional[int] = ..., history: _Optional[_Iterable[_Union[HistoryEntry, _Mapping]]] = ..., last_log: _Optional[str] = ..., matches: _Optional[_Iterable[_Union[OwnMatch, _Mapping]]] = ..., is_late: _Optional[bool] = ..., disqualified: _Optional[bool] = ..., uploads_left: _Optional[int] = ..., uploads_per_hour: _Optional[int] = ..., bots_per_team: _Optional[int] = ..., withdrawn: _Optional[_Iterable[_Union[OwnBot, _Mapping]]] = ..., format: _Optional[_Union[_game_pb2.Format, _Mapping]] = ..., storage_mb: _Optional[int] = ..., stored_mb: _Optional[float] = ...) -> None: ...

class OpenSessionRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class OpenSessionResponse(_message.Message):
    __slots__ = ("token",)
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class CloseSessionRequest(_message.Message):
    __slots__ = ("token",)
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    token: str
    def __init__(self, token: _Optional[str] = ...) -> None: ...

class CloseSessionResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class JoinArenaRequest(_message.Message):
    __slots__ = ("code", "team")
    CODE_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    code: str
    team: str
    def __init__(self, code: _Optional[str] = ..., team: _Optional[str] = ...) -> None: ...

class JoinArenaResponse(_message.Message):
    __slots__ = ("team",)
    TEAM_FIELD_NUMBER: _ClassVar[int]
    team: TeamToken
    def __init__(self, team: _Optional[_Union[TeamToken, _Mapping]] = ...) -> None: ...

class Staff(_message.Message):
    __slots__ = ("name", "created_at", "tutor")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    TUTOR_FIELD_NUMBER: _ClassVar[int]
    name: str
    created_at: str
    tutor: bool
    def __init__(self, name: _Optional[str] = ..., created_at: _Optional[str] = ..., tutor: _Optional[bool] = ...) -> None: ...

class AddStaffRequest(_message.Message):
    __slots__ = ("name", "tutor")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TUTOR_FIELD_NUMBER: _ClassVar[int]
    name: str
    tutor: bool
    def __init__(self, name: _Optional[str] = ..., tutor: _Optional[bool] = ...) -> None: ...

class AddStaffResponse(_message.Message):
    __slots__ = ("name", "token")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    name: str
    token: str
    def __init__(self, name: _Optional[str] = ..., token: _Optional[str] = ...) -> None: ...

class ListStaffRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListStaffResponse(_message.Message):
    __slots__ = ("staff",)
    STAFF_FIELD_NUMBER: _ClassVar[int]
    staff: _containers.RepeatedCompositeFieldContainer[Staff]
    def __init__(self, staff: _Optional[_Iterable[_Union[Staff, _Mapping]]] = ...) -> None: ...

class RemoveStaffRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class RemoveStaffResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class TeamToken(_message.Message):
    __slots__ = ("name", "token")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    name: str
    token: str
    def __init__(self, name: _Optional[str] = ..., token: _Optional[str] = ...) -> None: ...

class AddTeamsRequest(_message.Message):
    __slots__ = ("names", "allow_similar")
    NAMES_FIELD_NUMBER: _ClassVar[int]
    ALLOW_SIMILAR_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    allow_similar: bool
    def __init__(self, names: _Optional[_Iterable[str]] = ..., allow_similar: _Optional[bool] = ...) -> None: ...

class AddTeamsResponse(_message.Message):
    __slots__ = ("teams",)
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    teams: _containers.RepeatedCompositeFieldContainer[TeamToken]
    def __init__(self, teams: _Optional[_Iterable[_Union[TeamToken, _Mapping]]] = ...) -> None: ...

class Team(_message.Message):
    __slots__ = ("name", "bots", "created_at", "disqualified", "members", "extension", "last_submission", "refusals")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    MEMBERS_FIELD_NUMBER: _ClassVar[int]
    EXTENSION_FIELD_NUMBER: _ClassVar[int]
    LAST_SUBMISSION_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_FIELD_NUMBER: _ClassVar[int]
    name: str
    bots: _containers.RepeatedScalarFieldContainer[str]
    created_at: str
    disqualified: bool
    members: _containers.RepeatedCompositeFieldContainer[Member]
    extension: str
    last_submission: HistoryEntry
    refusals: int
    def __init__(self, name: _Optional[str] = ..., bots: _Optional[_Iterable[str]] = ..., created_at: _Optional[str] = ..., disqualified: _Optional[bool] = ..., members: _Optional[_Iterable[_Union[Member, _Mapping]]] = ..., extension: _Optional[str] = ..., last_submission: _Optional[_Union[HistoryEntry, _Mapping]] = ..., refusals: _Optional[int] = ...) -> None: ...

class ListTeamsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListTeamsResponse(_message.Message):
    __slots__ = ("teams", "without_team")
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    WITHOUT_TEAM_FIELD_NUMBER: _ClassVar[int]
    teams: _containers.RepeatedCompositeFieldContainer[Team]
    without_team: _containers.RepeatedCompositeFieldContainer[Member]
    def __init__(self, teams: _Optional[_Iterable[_Union[Team, _Mapping]]] = ..., without_team: _Optional[_Iterable[_Union[Member, _Mapping]]] = ...) -> None: ...

class RotateTokenRequest(_message.Message):
    __slots__ = ("team", "organiser", "student", "all", "reason")
    TEAM_FIELD_NUMBER: _ClassVar[int]
    ORGANISER_FIELD_NUMBER: _ClassVar[int]
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    ALL_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    team: str
    organiser: bool
    student: str
    all: bool
    reason: Reason
    def __init__(self, team: _Optional[str] = ..., organiser: _Optional[bool] = ..., student: _Optional[str] = ..., all: _Optional[bool] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class IssuedToken(_message.Message):
    __slots__ = ("kind", "name", "email", "team", "token")
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    EMAIL_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    kind: str
    name: str
    email: str
    team: str
    token: str
    def __init__(self, kind: _Optional[str] = ..., name: _Optional[str] = ..., email: _Optional[str] = ..., team: _Optional[str] = ..., token: _Optional[str] = ...) -> None: ...

class DropStudentRequest(_message.Message):
    __slots__ = ("student", "reason")
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    student: str
    reason: Reason
    def __init__(self, student: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class DropStudentResponse(_message.Message):
    __slots__ = ("student", "ended_token", "tokens")
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    ENDED_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    student: RosterEntry
    ended_token: bool
    tokens: _containers.RepeatedCompositeFieldContainer[IssuedToken]
    def __init__(self, student: _Optional[_Union[RosterEntry, _Mapping]] = ..., ended_token: _Optional[bool] = ..., tokens: _Optional[_Iterable[_Union[IssuedToken, _Mapping]]] = ...) -> None: ...

class RotateTokenResponse(_message.Message):
    __slots__ = ("team", "tokens")
    TEAM_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    team: TeamToken
    tokens: _containers.RepeatedCompositeFieldContainer[IssuedToken]
    def __init__(self, team: _Optional[_Union[TeamToken, _Mapping]] = ..., tokens: _Optional[_Iterable[_Union[IssuedToken, _Mapping]]] = ...) -> None: ...

class RemoveTeamRequest(_message.Message):
    __slots__ = ("name", "purge", "removed_only")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PURGE_FIELD_NUMBER: _ClassVar[int]
    REMOVED_ONLY_FIELD_NUMBER: _ClassVar[int]
    name: str
    purge: bool
    removed_only: bool
    def __init__(self, name: _Optional[str] = ..., purge: _Optional[bool] = ..., removed_only: _Optional[bool] = ...) -> None: ...

class RemoveTeamResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Assignment(_message.Message):
    __slots__ = ("name", "due", "late_until", "late_penalty", "against", "hands", "scale", "released", "hand_ins")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DUE_FIELD_NUMBER: _ClassVar[int]
    LATE_UNTIL_FIELD_NUMBER: _ClassVar[int]
    LATE_PENALTY_FIELD_NUMBER: _ClassVar[int]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    RELEASED_FIELD_NUMBER: _ClassVar[int]
    HAND_INS_FIELD_NUMBER: _ClassVar[int]
    name: str
    due: str
    late_until: str
    late_penalty: float
    against: _containers.RepeatedScalarFieldContainer[str]
    hands: int
    scale: str
    released: bool
    hand_ins: _containers.RepeatedCompositeFieldContainer[HandIn]
    def __init__(self, name: _Optional[str] = ..., due: _Optional[str] = ..., late_until: _Optional[str] = ..., late_penalty: _Optional[float] = ..., against: _Optional[_Iterable[str]] = ..., hands: _Optional[int] = ..., scale: _Optional[str] = ..., released: _Optional[bool] = ..., hand_ins: _Optional[_Iterable[_Union[HandIn, _Mapping]]] = ...) -> None: ...

class HandIn(_message.Message):
    __slots__ = ("team", "bot", "version", "at", "days_late", "due", "note")
    TEAM_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    DAYS_LATE_FIELD_NUMBER: _ClassVar[int]
    DUE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    team: str
    bot: str
    version: str
    at: str
    days_late: int
    due: str
    note: str
    def __init__(self, team: _Optional[str] = ..., bot: _Optional[str] = ..., version: _Optional[str] = ..., at: _Optional[str] = ..., days_late: _Optional[int] = ..., due: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class SaveAssignmentRequest(_message.Message):
    __slots__ = ("name", "is_change", "due", "late_until", "late_penalty", "against", "hands", "scale", "reason")
    NAME_FIELD_NUMBER: _ClassVar[int]
    IS_CHANGE_FIELD_NUMBER: _ClassVar[int]
    DUE_FIELD_NUMBER: _ClassVar[int]
    LATE_UNTIL_FIELD_NUMBER: _ClassVar[int]
    LATE_PENALTY_FIELD_NUMBER: _ClassVar[int]
    AGAINST_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    is_change: bool
    due: str
    late_until: str
    late_penalty: float
    against: _containers.RepeatedCompositeFieldContainer[BotChoice]
    hands: int
    scale: str
    reason: Reason
    def __init__(self, name: _Optional[str] = ..., is_change: _Optional[bool] = ..., due: _Optional[str] = ..., late_until: _Optional[str] = ..., late_penalty: _Optional[float] = ..., against: _Optional[_Iterable[_Union[BotChoice, _Mapping]]] = ..., hands: _Optional[int] = ..., scale: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class SaveAssignmentResponse(_message.Message):
    __slots__ = ("assignment",)
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    assignment: Assignment
    def __init__(self, assignment: _Optional[_Union[Assignment, _Mapping]] = ...) -> None: ...

class ListAssignmentsRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class ListAssignmentsResponse(_message.Message):
    __slots__ = ("assignments",)
    ASSIGNMENTS_FIELD_NUMBER: _ClassVar[int]
    assignments: _containers.RepeatedCompositeFieldContainer[Assignment]
    def __init__(self, assignments: _Optional[_Iterable[_Union[Assignment, _Mapping]]] = ...) -> None: ...

class RemoveAssignmentRequest(_message.Message):
    __slots__ = ("name", "reason")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    reason: Reason
    def __init__(self, name: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class RemoveAssignmentResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RunAssignmentRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class RunAssignmentResponse(_message.Message):
    __slots__ = ("runs",)
    RUNS_FIELD_NUMBER: _ClassVar[int]
    runs: _containers.RepeatedCompositeFieldContainer[StartTournamentResponse]
    def __init__(self, runs: _Optional[_Iterable[_Union[StartTournamentResponse, _Mapping]]] = ...) -> None: ...

class ReleaseAssignmentRequest(_message.Message):
    __slots__ = ("name", "reason")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    reason: Reason
    def __init__(self, name: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class ReleaseAssignmentResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RegradeTeamRequest(_message.Message):
    __slots__ = ("assignment", "team", "version", "reason")
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    assignment: str
    team: str
    version: str
    reason: Reason
    def __init__(self, assignment: _Optional[str] = ..., team: _Optional[str] = ..., version: _Optional[str] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class RegradeTeamResponse(_message.Message):
    __slots__ = ("runs",)
    RUNS_FIELD_NUMBER: _ClassVar[int]
    runs: _containers.RepeatedCompositeFieldContainer[StartTournamentResponse]
    def __init__(self, runs: _Optional[_Iterable[_Union[StartTournamentResponse, _Mapping]]] = ...) -> None: ...

class SetGradeRequest(_message.Message):
    __slots__ = ("assignment", "team", "student", "grade", "reason")
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    GRADE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    assignment: str
    team: str
    student: str
    grade: float
    reason: Reason
    def __init__(self, assignment: _Optional[str] = ..., team: _Optional[str] = ..., student: _Optional[str] = ..., grade: _Optional[float] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ...) -> None: ...

class SetGradeResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Grade(_message.Message):
    __slots__ = ("name", "email", "login", "team", "bot", "version", "score", "grade", "margin", "days_late", "note", "working")
    NAME_FIELD_NUMBER: _ClassVar[int]
    EMAIL_FIELD_NUMBER: _ClassVar[int]
    LOGIN_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    GRADE_FIELD_NUMBER: _ClassVar[int]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    DAYS_LATE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    WORKING_FIELD_NUMBER: _ClassVar[int]
    name: str
    email: str
    login: str
    team: str
    bot: str
    version: str
    score: float
    grade: float
    margin: float
    days_late: int
    note: str
    working: str
    def __init__(self, name: _Optional[str] = ..., email: _Optional[str] = ..., login: _Optional[str] = ..., team: _Optional[str] = ..., bot: _Optional[str] = ..., version: _Optional[str] = ..., score: _Optional[float] = ..., grade: _Optional[float] = ..., margin: _Optional[float] = ..., days_late: _Optional[int] = ..., note: _Optional[str] = ..., working: _Optional[str] = ...) -> None: ...

class GetGradesRequest(_message.Message):
    __slots__ = ("assignment", "file", "file_name", "into", "headings")
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    INTO_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    assignment: str
    file: _containers.RepeatedScalarFieldContainer[bytes]
    file_name: str
    into: str
    headings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, assignment: _Optional[str] = ..., file: _Optional[_Iterable[bytes]] = ..., file_name: _Optional[str] = ..., into: _Optional[str] = ..., headings: _Optional[_Iterable[str]] = ...) -> None: ...

class GetGradesResponse(_message.Message):
    __slots__ = ("grades", "file", "warnings")
    GRADES_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    grades: _containers.RepeatedCompositeFieldContainer[Grade]
    file: bytes
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, grades: _Optional[_Iterable[_Union[Grade, _Mapping]]] = ..., file: _Optional[bytes] = ..., warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class GetFeedbackRequest(_message.Message):
    __slots__ = ("assignment", "team")
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    assignment: str
    team: str
    def __init__(self, assignment: _Optional[str] = ..., team: _Optional[str] = ...) -> None: ...

class FaultReport(_message.Message):
    __slots__ = ("fault", "match", "traceback")
    FAULT_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    TRACEBACK_FIELD_NUMBER: _ClassVar[int]
    fault: Fault
    match: str
    traceback: str
    def __init__(self, fault: _Optional[_Union[Fault, _Mapping]] = ..., match: _Optional[str] = ..., traceback: _Optional[str] = ...) -> None: ...

class Mistake(_message.Message):
    __slots__ = ("match", "hand", "trick", "play", "description")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    PLAY_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    match: str
    hand: int
    trick: int
    play: int
    description: str
    def __init__(self, match: _Optional[str] = ..., hand: _Optional[int] = ..., trick: _Optional[int] = ..., play: _Optional[int] = ..., description: _Optional[str] = ...) -> None: ...

class GetFeedbackResponse(_message.Message):
    __slots__ = ("grade", "matches", "faults", "mistakes")
    GRADE_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    MISTAKES_FIELD_NUMBER: _ClassVar[int]
    grade: Grade
    matches: _containers.RepeatedCompositeFieldContainer[Match]
    faults: _containers.RepeatedCompositeFieldContainer[FaultReport]
    mistakes: _containers.RepeatedCompositeFieldContainer[Mistake]
    def __init__(self, grade: _Optional[_Union[Grade, _Mapping]] = ..., matches: _Optional[_Iterable[_Union[Match, _Mapping]]] = ..., faults: _Optional[_Iterable[_Union[FaultReport, _Mapping]]] = ..., mistakes: _Optional[_Iterable[_Union[Mistake, _Mapping]]] = ...) -> None: ...

class Entrant(_message.Message):
    __slots__ = ("name", "team", "version", "kind", "online", "marked")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    ONLINE_FIELD_NUMBER: _ClassVar[int]
    MARKED_FIELD_NUMBER: _ClassVar[int]
    name: str
    team: str
    version: str
    kind: BotKind
    online: bool
    marked: bool
    def __init__(self, name: _Optional[str] = ..., team: _Optional[str] = ..., version: _Optional[str] = ..., kind: _Optional[_Union[BotKind, str]] = ..., online: _Optional[bool] = ..., marked: _Optional[bool] = ...) -> None: ...

class SubmitBotRequest(_message.Message):
    __slots__ = ("name", "team", "chunk", "file_name", "script_name", "late", "reason", "problem", "assignment", "sent_at", "is_stamped", "may_rename")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILE_NAME_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_NAME_FIELD_NUMBER: _ClassVar[int]
    LATE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    SENT_AT_FIELD_NUMBER: _ClassVar[int]
    IS_STAMPED_FIELD_NUMBER: _ClassVar[int]
    MAY_RENAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    team: str
    chunk: bytes
    file_name: str
    script_name: str
    late: bool
    reason: Reason
    problem: str
    assignment: str
    sent_at: str
    is_stamped: bool
    may_rename: bool
    def __init__(self, name: _Optional[str] = ..., team: _Optional[str] = ..., chunk: _Optional[bytes] = ..., file_name: _Optional[str] = ..., script_name: _Optional[str] = ..., late: _Optional[bool] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ..., problem: _Optional[str] = ..., assignment: _Optional[str] = ..., sent_at: _Optional[str] = ..., is_stamped: _Optional[bool] = ..., may_rename: _Optional[bool] = ...) -> None: ...

class SubmitBotResponse(_message.Message):
    __slots__ = ("bot", "is_new", "problem", "log", "warnings", "fault", "assignment", "days_late")
    BOT_FIELD_NUMBER: _ClassVar[int]
    IS_NEW_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    DAYS_LATE_FIELD_NUMBER: _ClassVar[int]
    bot: Entrant
    is_new: bool
    problem: str
    log: str
    warnings: _containers.RepeatedScalarFieldContainer[str]
    fault: Fault
    assignment: str
    days_late: int
    def __init__(self, bot: _Optional[_Union[Entrant, _Mapping]] = ..., is_new: _Optional[bool] = ..., problem: _Optional[str] = ..., log: _Optional[str] = ..., warnings: _Optional[_Iterable[str]] = ..., fault: _Optional[_Union[Fault, _Mapping]] = ..., assignment: _Optional[str] = ..., days_late: _Optional[int] = ...) -> None: ...

class EnterBuiltInRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class EnterBuiltInResponse(_message.Message):
    __slots__ = ("bot",)
    BOT_FIELD_NUMBER: _ClassVar[int]
    bot: Entrant
    def __init__(self, bot: _Optional[_Union[Entrant, _Mapping]] = ...) -> None: ...

class ListBotsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListBotsResponse(_message.Message):
    __slots__ = ("bots",)
    BOTS_FIELD_NUMBER: _ClassVar[int]
    bots: _containers.RepeatedCompositeFieldContainer[Entrant]
    def __init__(self, bots: _Optional[_Iterable[_Union[Entrant, _Mapping]]] = ...) -> None: ...

class WithdrawBotRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class WithdrawBotResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RollBackBotRequest(_message.Message):
    __slots__ = ("name", "version")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class RollBackBotResponse(_message.Message):
    __slots__ = ("bot", "assignment", "days_late")
    BOT_FIELD_NUMBER: _ClassVar[int]
    ASSIGNMENT_FIELD_NUMBER: _ClassVar[int]
    DAYS_LATE_FIELD_NUMBER: _ClassVar[int]
    bot: Entrant
    assignment: str
    days_late: int
    def __init__(self, bot: _Optional[_Union[Entrant, _Mapping]] = ..., assignment: _Optional[str] = ..., days_late: _Optional[int] = ...) -> None: ...

class DownloadBotRequest(_message.Message):
    __slots__ = ("name", "version")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class DownloadBotResponse(_message.Message):
    __slots__ = ("chunk",)
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    chunk: bytes
    def __init__(self, chunk: _Optional[bytes] = ...) -> None: ...

class ChallengeRequest(_message.Message):
    __slots__ = ("bot", "opponent", "hands", "rules", "reason", "file")
    BOT_FIELD_NUMBER: _ClassVar[int]
    OPPONENT_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    bot: str
    opponent: str
    hands: int
    rules: _game_pb2.Rules
    reason: Reason
    file: bytes
    def __init__(self, bot: _Optional[str] = ..., opponent: _Optional[str] = ..., hands: _Optional[int] = ..., rules: _Optional[_Union[_game_pb2.Rules, str]] = ..., reason: _Optional[_Union[Reason, _Mapping]] = ..., file: _Optional[bytes] = ...) -> None: ...

class ChallengeResponse(_message.Message):
    __slots__ = ("match",)
    MATCH_FIELD_NUMBER: _ClassVar[int]
    match: Match
    def __init__(self, match: _Optional[_Union[Match, _Mapping]] = ...) -> None: ...

class PlayDuelRequest(_message.Message):
    __slots__ = ("bots", "format", "seed", "sandbox", "no_luck")
    BOTS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SANDBOX_FIELD_NUMBER: _ClassVar[int]
    NO_LUCK_FIELD_NUMBER: _ClassVar[int]
    bots: _containers.RepeatedCompositeFieldContainer[BotChoice]
    format: _game_pb2.Format
    seed: str
    sandbox: bool
    no_luck: bool
    def __init__(self, bots: _Optional[_Iterable[_Union[BotChoice, _Mapping]]] = ..., format: _Optional[_Union[_game_pb2.Format, _Mapping]] = ..., seed: _Optional[str] = ..., sandbox: _Optional[bool] = ..., no_luck: _Optional[bool] = ...) -> None: ...

class DuelDeal(_message.Message):
    __slots__ = ("hands_won", "trick_margin", "luck")
    HANDS_WON_FIELD_NUMBER: _ClassVar[int]
    TRICK_MARGIN_FIELD_NUMBER: _ClassVar[int]
    LUCK_FIELD_NUMBER: _ClassVar[int]
    hands_won: int
    trick_margin: int
    luck: float
    def __init__(self, hands_won: _Optional[int] = ..., trick_margin: _Optional[int] = ..., luck: _Optional[float] = ...) -> None: ...

class PlayDuelResponse(_message.Message):
    __slots__ = ("legs", "deals")
    LEGS_FIELD_NUMBER: _ClassVar[int]
    DEALS_FIELD_NUMBER: _ClassVar[int]
    legs: _containers.RepeatedCompositeFieldContainer[Match]
    deals: _containers.RepeatedCompositeFieldContainer[DuelDeal]
    def __init__(self, legs: _Optional[_Iterable[_Union[Match, _Mapping]]] = ..., deals: _Optional[_Iterable[_Union[DuelDeal, _Mapping]]] = ...) -> None: ...

class BackUpRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class BackUpResponse(_message.Message):
    __slots__ = ("chunk", "files_chunk")
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    FILES_CHUNK_FIELD_NUMBER: _ClassVar[int]
    chunk: bytes
    files_chunk: bytes
    def __init__(self, chunk: _Optional[bytes] = ..., files_chunk: _Optional[bytes] = ...) -> None: ...

class GetMetricsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetMetricsResponse(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...
