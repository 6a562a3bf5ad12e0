"""Hidden tournaments, past versions and corrections, on an arena with teams."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import boards
from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.model.errors import Forbidden, NotFound, Outage
from gwhist_server.model.times import stored_time
from gwhist_server.scheduling.scheduler import Scheduler
from gwhist_server.store import teams, tournaments
from gwhist_server.store.schema import entry_changes
from support.arena import FIRST_LEGAL, QuickServer, refusal_of, status_of
from support.processes import wait_for


@pytest.fixture
def server(here):
    return QuickServer(here, "--no-sandbox")


def names(rows):
    return sorted(row["name"] for row in rows)


def test_a_hidden_tournament_shows_through_nothing_until_it_is_revealed(here):
    server = QuickServer(here, "--no-sandbox", "--web", "127.0.0.1:0")
    server.submit(token := server.team("a"), "ace")
    server.finish(server.begin("ace", "random"))
    team = server.client(token)

    def seen():
        pages = "ratings", "matches", "tournaments", "bots", "bots/ace", "bots/guest", "matches/2"
        with httpx.Client(base_url=f"{server.site}/api/", trust_env=False) as site:
            answers = [site.get(page).text for page in (*pages, "tournaments/2", "bots/gues")]
        counts = {k: n for k, n in server.metrics().items() if "_total" in k and "cpu" not in k}
        logs = status_of(lambda: team.GetLogs(pb.GetLogsRequest(match="2")))
        latest = team.GetTournament(pb.GetTournamentRequest()).tournament.id
        return answers, counts, logs, latest, team.matches(bot="ace")

    wait_for(lambda: server.metrics().get("gwhist_matches_total tournament played"))
    before = seen()
    assert '"ace"' in before[0][0] and before[2:4] == ("NOT_FOUND", "1")
    hidden = here.json("tournament", "ace", here.bot("guest"), "greedy", "--hidden", "--hands", 4)
    assert len(hidden["matches"]) == 3 and names(here.json("ratings")) == ["ace", "random"]
    assert seen() == before and "guest" not in server.printed()
    server.stop()
    server.start()
    listed = httpx.get(f"{server.site}/matches", trust_env=False).raise_for_status().text
    assert "ace" in listed and "guest" not in listed

    here.run("reveal", 2)
    assert names(here.json("ratings")) == ["ace", "greedy", "guest", "random"]
    assert len(server.client("").matches()) == 4
    assert "is not hidden" in here.refused("reveal", 2, status=1)


def test_a_tournament_can_use_the_versions_of_a_past_moment(api):
    token, then = api.team("a"), datetime.now(UTC) - timedelta(hours=1)
    api.enter_built_in(name="greedy")
    old = api.submit(token, "ace").bot.version
    with api.arena.database.write() as db:
        db.execute(entry_changes.update().values(at=stored_time(then)))
    new = api.submit(token, "ace", FIRST_LEGAL + "# later").bot.version
    api.submit(token, "late")

    as_of = (then + timedelta(minutes=1)).isoformat()
    past = {row.name: row.version for row in api.play(as_of=as_of).standings}
    assert past.keys() == {"ace", "greedy"} and past["ace"] == old
    assert isinstance(refusal_of(api.begin, "late", "ace", as_of=as_of), NotFound)
    assert new in {row.version for row in api.play(from_tournament="1").standings}


def test_a_voided_match_leaves_the_results_and_stays_readable(api):
    api.play("greedy", "random", "counter")
    api.void_match(match="2", reason={"text": "the \n wrong file", "by": "Dr Who"})
    assert refusal_of(api.void_match, match="2").status == "FAILED_PRECONDITION"
    after, record = api.get_tournament(), api.get_record(match="2")
    assert sum(row.points for row in after.standings) == 2
    assert after.tournament.state == pb.TOURNAMENT_STATE_FINISHED
    assert sum(row.hands for row in api.get_ratings().ratings) == 16
    assert record.match.voided and len(record.hands) == 4

    api.rematch(tournament="1", bot=(bot := record.match.bots[0]).upper())
    again = api.finish("1")
    assert sum(row.points for row in again.standings) == 3 == again.tournament.matches_done
    assert [bot in m.bots for m in api.list_matches().matches if m.voided] == [True, True]
    assert isinstance(refusal_of(api.rematch, tournament="1", bot="exact"), NotFound)

    api.void_tournament(id="1")
    assert refusal_of(api.rematch, tournament="1", bot=bot).status == "FAILED_PRECONDITION"
    first, second, third = api.list_corrections().corrections
    assert (first.by, first.reason, first.matches) == ("Dr Who", "the wrong file", ["2"])
    assert (second.action, second.by, third.subject) == ("rematch", "organiser", "tournament 1")


def test_disqualifying_and_reinstating_undo_each_other(api):
    api.submit(token := api.team("cheats"), "ace")
    before = api.play("ace", "greedy", "random"), api.get_ratings()
    assert refusal_of(api.disqualify_team, name="cheats").field == "reason"

    api.disqualify_team(name="Cheats", reason={"text": "copied"})
    rows = [*api.get_tournament().standings, *api.get_ratings().ratings]
    assert {(row.name, row.hands) for row in rows} == {("greedy", 4), ("random", 4)}
    assert isinstance(refusal_of(api.submit, token, "other"), Forbidden)
    assert refusal_of(api.begin, "ace", "greedy").status == "FAILED_PRECONDITION"
    again = refusal_of(api.disqualify_team, name="cheats", reason={"text": "x"})
    assert again.status == "FAILED_PRECONDITION" and api.list_teams().teams[0].disqualified
    assert len(api.get_record(match="1").hands) == 4

    api.reinstate_team(name="cheats")
    assert (api.get_tournament(), api.get_ratings()) == before


def test_the_commands_make_each_correction_and_list_them(here):
    here.run("team", "add", "red")
    here.run("tournament", "greedy", "random", "--hands", 2)
    assert "--match" in here.refused("void", 1, "--match", 1)
    here.run("void", "--match", 1, "--reason", "a power cut", "--by", "Dr Who")
    assert "voided" in here.run("replay", 1).stdout
    assert here.json("rematch", 1, "--bot", "greedy")["matches_done"] == 1
    here.run("team", "disqualify", "red", "--reason", "copied")
    assert "(disqualified)" in here.run("team", "list").stdout
    here.run("team", "reinstate", "red")
    here.run("void", 1)
    actions = [entry["action"] for entry in here.json("corrections")]
    assert actions == ["void_match", "rematch", "disqualify", "reinstate", "void"]
    assert "a power cut" in here.run("corrections").stdout


def test_a_tournament_in_play_goes_on_without_a_team_and_makes_up_for_it_later(here, server):
    token = server.team("away")
    far = here.start("connect", here.bot("far"), *server.as_team(token))
    wait_for(server.online)
    far.kill()
    wait_for(lambda: not server.online())
    tournament = server.begin("far", "greedy", "random")
    next(one for one in server.watch(tournament) if one.waiting_for)
    assert "is unfinished" in here.run("standings").stdout
    assert here.run("standings", "--csv").stdout.count(",unfinished") == 3
    here.run("team", "disqualify", "away", "--reason", "late")
    assert len(server.finish(tournament)) == 1 and here.json("standings")["state"] == "finished"

    (reopened,) = server.organiser.ReinstateTeam(pb.ReinstateTeamRequest(name="away")).tournaments
    assert (reopened.matches_done, reopened.matches_total) == (1, 3)
    here.start("connect", "far.py", *server.as_team(token))
    played = server.finish(tournament)
    assert len(played) == 3 and all(one.rated and one.HasField("luck") for one in played)


def test_a_tournament_goes_on_after_an_outage_that_stopped_a_correction(api, monkeypatch):
    api.submit(api.team("Blue"), "ace")
    outage, field_of = Outage("the database cannot be used", "a test"), tournaments.field_of

    def fail_once(*_):
        monkeypatch.setattr(tournaments, "field_of", field_of)
        raise outage

    def fail_twice(*_, **__):
        monkeypatch.setattr(tournaments, "field_of", fail_once)
        raise outage

    with monkeypatch.context() as stalled:
        stalled.setattr(LocalPool, "can_start", lambda *_: False)
        stalled.setattr(teams, "change", fail_twice)
        playing = api.begin("ace", "random")
        assert refusal_of(api.disqualify_team, name="Blue", reason={"text": "copied"}) is outage
    assert api.finish(playing).tournament.matches_done == 1


def test_a_slow_leaderboard_lags_only_during_play_and_never_behind_a_correction(api, monkeypatch):
    monkeypatch.setattr(boards, "_QUICK_S", -1_000)
    for name in "ab":
        api.submit(None, name)
    api.play()
    assert api.rated() == ["a", "b"]
    api.play()
    with monkeypatch.context() as playing:
        playing.setattr(Scheduler, "running", 1)
        assert api.get_ratings().ratings[0].hands == 4
    assert api.get_ratings().ratings[0].hands == 8
    monkeypatch.setattr(Scheduler, "running", 1)
    api.void_tournament(id="1")
    assert api.get_ratings().ratings[0].hands == 4
