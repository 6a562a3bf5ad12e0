import asyncio
import io
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from gwhist.v1.referee_pb2 import Hello
from gwhist_server.arena import remote
from gwhist_server.arena.access import Caller
from gwhist_server.arena.quotas import Quotas
from gwhist_server.arena.scheduler_store import SchedulerStore
from gwhist_server.arena.settings import Settings
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.format import Format
from gwhist_server.model.limits import CHUNK_BYTES
from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.record import Fault, Hand, Outcome, Record
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Source
from gwhist_server.store import bots, bundles, counting, matches, schema, state, teams, tournaments
from gwhist_server.store.database import REVISIONS, migrate
from gwhist_server.store.postgres import Postgres
from gwhist_server.store.sqlite import SQLite
from support.games import random_game

pytestmark = pytest.mark.xdist_group("postgres")


@pytest.fixture(params=["sqlite", "postgres"])
def opener(request, tmp_path):
    """Each call gives another connection to one empty database, as another process would have."""
    if request.param == "sqlite":
        kind, place = SQLite, tmp_path / "gwhist.db"
    else:
        kind, place = Postgres, request.getfixturevalue("postgres").new_database()
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(kind(place)))


@pytest.fixture
def database(opener):
    database = opener()
    database.upgrade()
    return database


def versions(db, names, source=Source.PATH, bundle="", team_id=None):
    return tuple(bots.add_version(db, name, "1", source, team_id, bundle) for name in names)


def add(db, hands, key=b"k" * 32, names="ab", **details):
    record = Record(Format(hands=len(hands)), Outcome.PLAYED, key, hands, **details)
    match = Match(versions(db, names), record.format, MatchKind.TOURNAMENT, "a seed")
    return matches.add(db, match, record)


def add_tournament(db, field, matches_total=1):
    return tournaments.add(
        db, Tournament(Format(), "round_robin", len(field), matches_total), field
    )


def save(database, match, key=b"key"):
    record = Record(Format(), Outcome.PLAYED, key, [Hand(b"", 0)])
    return asyncio.run(SchedulerStore(database).save(match, record))


def test_the_migrations_make_the_schema(opener):
    database = opener()
    with database.write() as db:
        migrate(db)
    database.upgrade()
    with database.read() as db:
        assert compare_metadata(MigrationContext.configure(db), schema.metadata) == []
    config = Config()
    config.set_main_option("script_location", "gwhist_server.store:migrations")
    found = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    assert found[::-1] == REVISIONS


def test_a_new_database_can_be_migrated_later(database):
    with database.write() as db:
        migrate(db)
        assert MigrationContext.configure(db).get_current_revision() == REVISIONS[-1]


def test_processes_that_open_and_write_at_once_take_turns(opener):
    def count(database):
        database.upgrade()
        for _ in range(20):
            with database.write() as db:
                state.put(db, "count", str(int(state.get(db, "count") or 0) + 1))

    with ThreadPoolExecutor() as threads:
        list(threads.map(count, [opener() for _ in range(4)]))
    with opener().read() as db:
        assert state.get(db, "count") == "80"


def test_a_reader_keeps_one_view_while_others_write(database):
    with database.read() as reader:
        assert bots.every(reader) == []
        with database.write() as db:
            add(db, [Hand(b"", 0)])
        assert bots.every(reader) == []


def test_a_result_that_is_stored_again_counts_once(database):
    """As when the connection is lost between a commit and its confirmation."""
    with database.write() as db:
        pair = versions(db, "ab")
        tournament = add_tournament(db, pair)
    match = Match(pair, Format(), MatchKind.TOURNAMENT, None, tournament.id, 0)
    assert save(database, match) == save(database, match, b"replayed") == 1
    on_the_ladder = Match(pair, Format(), MatchKind.LADDER)
    assert save(database, on_the_ladder, b"other") == save(database, on_the_ladder, b"other") == 2
    with database.read() as db:
        assert tournaments.get(db, tournament.id).matches_done == 1


@pytest.mark.parametrize("estimate", [1, 5])
def test_a_tournament_ends_when_its_pairing_says_whatever_was_estimated(database, estimate):
    with database.write() as db:
        pair = versions(db, "ab")
        number = add_tournament(db, pair, estimate).id
    rounds = [Match(pair, Format(), MatchKind.TOURNAMENT, None, number, n) for n in range(4)]
    assert [save(database, match, bytes([match.round])) for match in rounds[:3]] == [1, 2, 3]
    with database.write() as db:
        before = tournaments.get(db, number)
        tournaments.finish(db, number)
        after = tournaments.get(db, number)
    assert (before.state, before.matches_total) == ("unfinished", max(3, estimate))
    assert (after.state, after.matches_done, after.matches_total) == ("finished", 3, 3)
    assert save(database, rounds[3]) is None


def test_voiding_and_teams_and_bundles(database, tmp_path):
    data = random.Random(1).randbytes(CHUNK_BYTES + 5)
    with database.write() as db:
        for name in ("b", "Ä", "C", "_a"):
            teams.add(db, name, name)
        team = teams.named(db, "ä")
        bundles.save(db, "digest", io.BytesIO(data))
        field = versions(db, "ab", Source.SUBMITTED, "digest", team.id)
        tournament = add_tournament(db, field)
        record = Record(Format(), Outcome.PLAYED, b"key", [Hand(b"", 0)])
        matches.add(
            db, Match(field, Format(), MatchKind.TOURNAMENT, None, tournament.id, 0), record
        )
        assert len(list(matches.official("standard", db, 0))) == 1
        tournaments.change(db, tournament, state="voided")
        counting.recount_tournament(db, tournament.id)
    database.copy_to(tmp_path / "copy.db")
    with closing(SQLite(tmp_path / "copy.db")) as copy:
        for one in (database, copy):
            with one.read() as db:
                assert [team.name for team in teams.every(db)] == ["_a", "b", "C", "Ä"]
                assert b"".join(bundles.chunks(one, "digest")) == data
                assert bundles.bytes_of_team(db, team.id) == len(data)
                assert tournaments.field_of(db, tournament.id) == list(field)
                assert not list(matches.official("standard", db, 0))
                assert len(list(matches.of_tournament(tournament.id, db, 0))) == 1


def test_a_record_comes_back_whole_and_is_small(database):
    hands = [Hand(bytes(random_game(n, 52).plays), n % 2) for n in range(98)]
    hands += [Hand(hands[0].plays[:7], 0, "illegal"), Hand(b"", 1, "timeout")]
    faults = [Fault(1, "illegal", "'); drop table matches; --", 1, 1)]
    with database.write() as db:
        match_id = add(db, hands, faults=faults, logs=("♠\0", ""))
    with database.read() as db:
        assert matches.cards_of(db, match_id) == (Format(), b"k" * 32, hands)
        assert matches.logs_of(db, match_id) == ["♠\0", ""]
        assert matches.get(db, match_id).faults == tuple(faults)
        assert db.scalar(text("SELECT length(hands) FROM records")) < 50 * 100


def test_the_same_key_between_the_same_versions_is_rated_once(database):
    hand = Hand(b"", 0)
    with database.write() as db:
        ids = [add(db, [hand]), add(db, [hand] * 3, names="ba"), add(db, [hand] * 3)]
        ids += [add(db, [hand], names="ac"), add(db, [hand], key=b"other")]
        assert [matches.get(db, one).rated for one in ids] == [False, True, False, True, True]
        counting.void(db, [ids[1]], replay=False)
        assert [matches.get(db, one).rated for one in ids[:3]] == [False, False, True]


def test_a_failed_transaction_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.write() as db:
        add(db, [Hand(b"", 0)])
        raise ZeroDivisionError
    with database.read() as db:
        assert matches.newest(db, limit=1) == bots.every(db) == []


def test_newer_data_is_refused_and_untouched(database, opener, tmp_path):
    with database.write() as db:
        db.execute(text("UPDATE alembic_version SET version_num = 'v999'"))
    database.close()
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with closing(opener()) as again, pytest.raises(ArenaError, match="newer gwhist"):
        again.upgrade()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    with opener().read() as db:
        assert db.scalar(text("SELECT version_num FROM alembic_version")) == "v999"


def test_the_epoch_changes_with_every_bot_version_and_team(database):
    with database.write() as db:
        team_id = teams.add(db, "red", "hash")
        first = bots.add_version(db, "a", "1", Source.SUBMITTED, team_id)
        seen = [state.get(db, state.BOTS_EPOCH)]
        for change in (
            lambda: bots.enter(db, first),
            lambda: bots.add_version(db, "a", "2", Source.SUBMITTED, team_id),
            lambda: bots.withdraw(db, first.bot_id),
            lambda: teams.change(db, team_id, disqualified=True),
        ):
            change()
            seen.append(state.get(db, state.BOTS_EPOCH))
        assert len(set(seen)) == 5


def test_a_new_version_reads_no_more_rows_for_a_bot_that_has_many(database, monkeypatch):
    made, real = [], bots.Version
    monkeypatch.setattr(bots, "Version", lambda **row: made.append(row) or real(**row))
    arena = SimpleNamespace(settings=Settings(), quotas=Quotas(Settings()))
    rows_read = []
    with database.write() as db:
        for label in range(20):
            made.clear()
            remote._register(
                db, arena, Caller(is_organiser=True), Hello(name="far", version=str(label))
            )
            rows_read.append(len(made))
    assert rows_read[-1] == rows_read[1]
