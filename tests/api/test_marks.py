"""A result belongs to the team and the students that earned it."""

import csv
import io
import json

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.model.errors import Forbidden
from support.arena import FIRST_LEGAL, refusal_of


def import_roster(api, text):
    return api.import_roster(file_name="roster.csv", file=[text.encode()]).teams


def marks(api, *keys, **fields):
    rows = json.loads(api.get_marks(tournament="1", format=pb.MARKS_FORMAT_JSON, **fields).file)
    return [tuple(row[key] for key in keys) for row in rows]


def test_a_team_that_submits_the_organisers_file_does_not_get_its_results(api):
    token = api.team("Blue")
    api.play(api.by_path("baseline"), "random")
    first, again = (api.submit(token, "baseline") for _ in range(2))
    assert first.is_new and not again.is_new and first.bot.version == again.bot.version
    assert marks(api, "bot", "note") == [(None, "not in this tournament")]
    assert isinstance(refusal_of(api.get_logs, by=token, match="1"), Forbidden)


def test_a_new_team_does_not_get_the_marks_of_a_removed_one_of_its_name(api):
    api.submit(api.team("Blue"), "ace")
    api.play("ace", "random")
    api.remove_team(name="Blue")
    import_roster(api, "team,name\nBlue,Zed Ray")
    assert marks(api, "name", "bot") == [("", "ace")]


def test_removing_or_purging_a_team_of_several_bots_moves_no_other_teams_place(api):
    for team in "ab":
        token = api.team(team)
        for number in range(3):
            api.submit(token, f"{team}{number}")
    api.submit(
        api.team("c"), "last", FIRST_LEGAL.replace("[0]", "[0 if obs.hand_number < 4 else 99]")
    )
    api.play(against=[{"name": "random"}], hands=40)
    assert (before := marks(api, "team", "place", "team_place"))[2] == ("c", 7, 3)
    api.remove_team(name="a", purge=True)
    api.remove_team(name="b")
    assert marks(api, "team", "place", "team_place") == before[1:]


def test_teammates_who_share_a_first_name_and_an_address_stay_two(api):
    for _ in range(2):
        rows = "team,name,email\nBlue,Wei Zhang,blue@x.org\nBlue,Wei Li,blue@x.org"
        (team,) = import_roster(api, rows)
        assert [member.name for member in team.members] == ["Wei Zhang", "Wei Li"]


def test_a_name_alone_gives_no_mark_to_namesakes(api):
    import_roster(api, "team,name,email\nBlue,Ann Lee,ann@x.org\nRed,Bo Ng,bo@x.org")
    api.play("random", "greedy")
    roster = b"name,id\nAnn Lee,1001\nAnn Lee,2002\nBo Ng,3003"
    found = api.get_marks(tournament="1", file_name="grades.csv", file=[roster])
    rows = csv.DictReader(io.StringIO(found.file.decode()))
    assert [row["team"] for row in rows] == ["", "", "Red"]
    assert "Ann Lee" in found.warnings[0]


def test_a_withdrawn_bot_is_called_so_in_marks_and_ratings(api):
    api.submit(api.team("Blue"), "ace")
    api.withdraw_bot(name="ace")
    api.play("greedy", "random")
    assert marks(api, "note") == [("withdrew",)]
    assert api.get_bot(name="ace").status == "withdrawn"


def test_marks_wait_for_a_tournament_to_finish(api, monkeypatch):
    api.submit(api.team("a"), "mine")
    monkeypatch.setattr(LocalPool, "can_start", lambda *_: False)
    api.begin("mine", "random")
    refusal = refusal_of(marks, api)
    assert refusal.status == "FAILED_PRECONDITION" and "{unfinished}" in refusal.remedy
    assert marks(api, "note", unfinished=True) == [("played no hand; unfinished",)]


def test_marks_warn_of_a_knockout(api):
    api.team("red")
    for knockout in (False, True):
        played = api.play("random", "greedy", hands=1, knockout=knockout).tournament
        assert len(api.get_marks(tournament=played.id).warnings) == knockout
