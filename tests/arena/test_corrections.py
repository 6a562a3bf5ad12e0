"""Hidden tournaments, past versions and corrections, on an arena with teams."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.model.errors import Outage
from gwhist_server.model.times import stored_time
from gwhist_server.store import teams, tournaments
from gwhist_server.store.schema import entry_changes
from gwhist_server.store.sqlite import SQLite
from support.arena import FIRST_LEGAL, QuickServer, status_of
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
    assert "guest" not in httpx.get(f"{server.site}/matches", trust_env=False).text

    here.run("reveal", 2)
    assert names(here.json("ratings")) == ["ace", "greedy", "guest", "random"]
    assert len(server.client("").matches()) == 4
    assert "is not hidden" in here.refused("reveal", 2, status=1)


def test_a_tournament_can_use_the_versions_of_a_past_moment(here, server):
    token, then = server.team("a"), datetime.now(UTC) - timedelta(hours=1)
    here.run("submit", "greedy")
    old = server.submit(token, "ace").bot.version
    with closing(SQLite(server.data / "gwhist.db")) as database, database.write() as db:
        db.execute(entry_changes.update().values(at=stored_time(then)))
    new = server.submit(token, "ace", {"bot.py": FIRST_LEGAL + "# later"}).bot.version
    server.submit(token, "late")
    as_of = "--as-of", (then + timedelta(minutes=1)).isoformat(), "--hands", 2
    past = here.json("tournament", *as_of)["standings"]
    assert names(past) == ["ace", "greedy"] and old in {row["version"] for row in past}
    assert "late was not entered" in here.refused("tournament", "late", "ace", *as_of)
    final = here.json("tournament", "--from", 1, "--hands", 2)["standings"]
    assert new in {row["version"] for row in final}


def test_a_voided_match_leaves_the_results_and_stays_readable(here, server):
    here.run("tournament", "greedy", "random", "counter", "--hands", 4)
    here.run("void", "--match", 2, "--reason", "the \n wrong file", "--by", "Dr Who")
    assert "voided already" in here.refused("void", "--match", 2, status=1)
    assert "either" in here.refused("void", 1, "--match", 1)
    after = here.json("standings")
    assert sum(row["points"] for row in after["standings"]) == 2 and after["state"] == "finished"
    assert sum(row["hands"] for row in here.json("ratings")) == 16
    assert "This match was voided" in here.run("replay", 2).stdout
    here.run("verify", 2)

    bot = here.json("replay", 2)["bots"][0]
    again = here.json("rematch", 1, "--bot", bot.upper())
    assert sum(row["points"] for row in again["standings"]) == 3 == again["matches_done"]
    assert [bot in m["bots"] for m in again["matches"] if m["voided"]] == [True, True]
    assert "is not in tournament 1" in here.refused("rematch", 1, "--bot", "exact")
    first, second = here.json("corrections")
    assert (first["by"], first["reason"], first["matches"]) == ("Dr Who", "the wrong file", ["2"])
    assert second["action"] == "rematch" and second["by"] and second["at"] >= first["at"]
    here.run("void", 1)
    assert "is voided" in here.refused("rematch", 1, "--bot", bot, status=1)
    assert "void tournament 1" in here.run("corrections").stdout


def test_disqualifying_and_reinstating_undo_each_other(here, server):
    server.submit(token := server.team("cheats"), "ace")
    here.run("tournament", "ace", "greedy", "random", "--hands", 4)
    before = here.json("ratings"), here.json("standings")
    here.run("team", "disqualify", "Cheats", "--reason", "copied")
    after = here.json("standings")
    assert names(here.json("ratings")) == names(after["standings"]) == ["greedy", "random"]
    assert {row["hands"] for row in here.json("ratings") + after["standings"]} == {4}
    assert status_of(lambda: server.submit(token, "other")) == "PERMISSION_DENIED"
    assert "disqualified" in here.refused("tournament", "ace", "greedy", status=1)
    assert "already" in here.refused("team", "disqualify", "cheats", "--reason", "x", status=1)
    assert "(disqualified)" in here.run("team", "list").stdout
    assert len(here.json("replay", 1)["hands"]) == 4
    here.run("team", "reinstate", "cheats")
    assert (here.json("ratings"), here.json("standings")) == before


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


def test_a_tournament_goes_on_after_an_outage_that_stopped_a_correction(here, monkeypatch):
    server = QuickServer(here)
    server.submit(server.team("Blue"), "ace")
    outage, field_of = Outage("the database cannot be used", "a test"), tournaments.field_of

    def fail_once(*_):
        monkeypatch.setattr(tournaments, "field_of", field_of)
        raise outage

    def fail_twice(*_):
        monkeypatch.setattr(tournaments, "field_of", fail_once)
        raise outage

    with monkeypatch.context() as stalled:
        stalled.setattr(LocalPool, "can_start", lambda *_: False)
        stalled.setattr(teams, "change", fail_twice)
        playing = server.begin("ace", "random")
        here.refused("team", "disqualify", "Blue", "--reason", "copied", status=1)
    assert len(server.finish(playing)) == 1
