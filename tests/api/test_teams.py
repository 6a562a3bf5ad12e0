"""Joining, signing in, being removed and being purged."""

from datetime import UTC, datetime, timedelta

import pytest

from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.model.errors import BadInput, Forbidden, NotFound, OverLimit, Unauthenticated
from gwhist_server.model.times import stored_time
from gwhist_server.store.accounts import SESSION_LIFETIME
from gwhist_server.store.schema import sessions
from support.arena import FIRST_LEGAL, refusal_of
from support.use_cases import UseCases


def test_a_purge_erases_the_teams_own_text_and_edits_nobody_elses(api):
    api.submit(api.team("1"), "1", "print('secret')\n" + FIRST_LEGAL)
    api.submit(api.team("2"), "other", "print('1 + 1 = 2')\n" + FIRST_LEGAL)
    api.play("1", "other")
    api.play("other", "random")
    api.void_tournament(id="2", reason={"text": "see rule 1"})
    api.rematch(tournament="1", bot="1", reason={"text": "Ann's appeal"})
    api.finish("1")
    api.remove_team(name="1", purge=True)
    logs = {log.bot: log.text for log in api.get_logs(match="1").logs}
    assert logs == {"removed.v1": "", "other": "1 + 1 = 2\n"}
    assert [(c.subject, c.reason) for c in api.list_corrections().corrections] == [
        ("tournament 2", "see rule 1"),
        ("removed.v1 in tournament 1", "(removed)"),
    ]


@pytest.mark.parametrize("removed_only", [False, True])
def test_a_purge_takes_every_team_that_has_had_the_name(api, removed_only):
    api.submit(api.team("Red"), "first")
    api.remove_team(name="Red")
    api.submit(token := api.team("Red"), "second")
    api.remove_team(name="red", purge=True, removed_only=removed_only)
    left = (
        [team.name for team in api.list_teams().teams],
        [e.bot for e in api.list_history().entries],
    )
    assert left == ((["Red"], ["second"]) if removed_only else ([], []))
    if not removed_only:
        assert isinstance(refusal_of(api.get_identity, by=token), Unauthenticated)
    again = refusal_of(api.remove_team, name="Red", purge=True, removed_only=removed_only)
    assert isinstance(again, NotFound)


@pytest.mark.parametrize("is_a_copy", [False, True])
def test_a_purge_waits_for_a_tournament_of_its_bot_or_the_organisers_copy(
    api, monkeypatch, is_a_copy
):
    api.submit(api.team("Blue"), "mine")
    monkeypatch.setattr(LocalPool, "can_start", lambda *_: False)
    api.begin(api.by_path("baseline") if is_a_copy else "mine", "random")
    assert refusal_of(api.remove_team, name="Blue", purge=True).status == "FAILED_PRECONDITION"
    assert api.list_teams().teams
    api.cancel_tournament(id="1")
    api.remove_team(name="Blue", purge=True)
    assert not api.list_teams().teams


def test_a_browsers_sign_in_expires(api):
    session = api.open_session(by=api.team("a")).token

    def open_it(ago):
        with api.arena.database.write() as db:
            db.execute(sessions.update().values(created_at=stored_time(datetime.now(UTC) - ago)))

    open_it(SESSION_LIFETIME - timedelta(minutes=1))
    assert api.get_identity(by=session).team == "a"
    open_it(SESSION_LIFETIME)
    assert isinstance(refusal_of(api.get_identity, by=session), Unauthenticated)


def test_a_club_lets_visitors_join_within_a_limit(here):
    api = UseCases(here, 'join_code = "Trumps"\njoins_per_hour = 2')
    assert isinstance(refusal_of(api.join_arena, by="", code="spades", team="a"), Forbidden)
    assert (
        api.get_identity(by=api.join_arena(by="", code=" trumps", team="a").team.token).team == "a"
    )
    assert isinstance(refusal_of(api.join_arena, by="", code="trumps", team="A"), BadInput)
    api.join_arena(by="", code="trumps", team="b")
    assert isinstance(refusal_of(api.join_arena, by="", code="trumps", team="c"), OverLimit)


def test_a_purge_takes_the_copy_that_was_entered_for_no_team(api):
    api.submit(None, "zed")
    api.team("Red")
    api.submit(None, "zed", team="Red")
    api.remove_team(name="Red", purge=True)
    assert isinstance(refusal_of(api.download_bot, name="zed"), NotFound)
