"""Which stored matches count on the leaderboard, and changes to that."""

from sqlalchemy import ColumnElement, Connection, and_, bindparam, exists, or_, select, update

from gwhist_server.model.match import MatchKind
from gwhist_server.model.record import Outcome
from gwhist_server.model.tournament import State
from gwhist_server.store import state
from gwhist_server.store.schema import bots, matches, teams, tournaments, versions

_DISQUALIFIED = select(versions.c.id).where(
    versions.c.bot_id == bots.c.id, bots.c.team_id == teams.c.id, teams.c.disqualified
)

IN_STANDINGS = and_(
    ~matches.c.voided,
    matches.c.first_id.not_in(_DISQUALIFIED),
    matches.c.second_id.not_in(_DISQUALIFIED),
)
_IS_OFFICIAL = and_(
    matches.c.kind.in_([MatchKind.TOURNAMENT.value, MatchKind.LADDER.value]),
    IN_STANDINGS,
    ~exists().where(
        tournaments.c.id == matches.c.tournament_id,
        or_(tournaments.c.hidden, tournaments.c.state == State.VOIDED),
    ),
)
_MARK = update(matches).values(
    official=_IS_OFFICIAL, rated=and_(_IS_OFFICIAL, matches.c.outcome == Outcome.PLAYED)
)
_MARK_ONE = _MARK.where(matches.c.id == bindparam("match"))


def count_new(db: Connection, match_id: int, key_hash: bytes, *, is_seeded: bool) -> None:
    db.execute(_MARK_ONE, {"match": match_id})
    if is_seeded:
        _rate_one_of_each(db, key_hash)


def void(db: Connection, match_ids: list[int], *, replay: bool = False) -> list[int]:
    freed = {"replayed_cycle": matches.c.cycle, "cycle": None} if replay else {}
    for match_id in match_ids:
        db.execute(update(matches).where(matches.c.id == match_id).values(voided=True, **freed))
        _recount(db, matches.c.id == match_id)
    return match_ids


def recount_tournament(db: Connection, tournament_id: int) -> None:
    _recount(db, matches.c.tournament_id == tournament_id)


def recount_team(db: Connection, team_id: int) -> None:
    ids = select(versions.c.id).join(bots).where(bots.c.team_id == team_id)
    _recount(db, or_(matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)))


def _recount(db: Connection, changed: ColumnElement[bool]) -> None:
    db.execute(_MARK.where(changed))
    # A seeded repeat may have had to give way to one of these, or the other way round.
    other = matches.alias()
    is_repeated = exists().where(other.c.key_hash == matches.c.key_hash, other.c.id != matches.c.id)
    repeats = select(matches.c.key_hash).where(changed, matches.c.key_hash != b"", is_repeated)
    for key_hash in set(db.scalars(repeats)):
        _rate_one_of_each(db, key_hash)
    state.new_epoch(db, state.RESULTS_EPOCH)


def _rate_one_of_each(db: Connection, key_hash: bytes) -> None:
    """Of the matches with one key between the same versions, only the longest is rated."""
    query = select(*matches.c["id", "rated", "rules", "first_id", "second_id"]).where(
        matches.c.key_hash == key_hash, matches.c.official, matches.c.outcome == Outcome.PLAYED
    )
    longest_first = (matches.c.first_won + matches.c.second_won).desc(), matches.c.id
    seen = set()
    for row in db.execute(query.order_by(*longest_first)).all():
        meeting = row.rules, frozenset((row.first_id, row.second_id))
        if row.rated != (meeting not in seen):
            db.execute(update(matches).where(matches.c.id == row.id).values(rated=not row.rated))
            state.new_epoch(db, state.RESULTS_EPOCH)
        seen.add(meeting)
