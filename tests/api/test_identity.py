"""A bot is its id. Its name is a label, which others may have too."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gwhist_bots import BUILT_INS
from gwhist_server.model.errors import Forbidden
from gwhist_server.store import bots
from support.arena import FIRST_LEGAL, refusal_of, zipped


def stored_names(api):
    with api.arena.database.read() as db:
        return sorted(bot.name for bot in bots.every(db))


def test_a_file_named_like_a_built_in_meets_it_and_has_a_row_of_its_own(api):
    api.play("greedy", "random")
    results = api.play(api.by_path("greedy"), against=[{"name": "greedy"}])
    (row,) = results.standings
    assert (row.name, row.hands, row.versus[0].opponent) == ("greedy.3", 4, "greedy")
    hands = {row.name: row.hands for row in api.get_ratings().ratings}
    assert hands == {"greedy": 8, "greedy.3": 4, "random": 4}
    assert stored_names(api) == ["greedy", "greedy", "random"]


def test_so_it_does_from_the_command(here):
    played = here.json("tournament", f"./{here.bot('greedy')}", "--against", "greedy", "--hands", 2)
    assert [(row["name"], row["hands"]) for row in played["standings"]] == [("greedy.2", 2)]
    assert here.json("ratings", "greedy.2")["name"] == "greedy.2"


@pytest.mark.parametrize("name", ["greedy", "grandmaster"])
def test_a_team_may_use_a_built_ins_name(api, name):
    entered = api.submit(token := api.team("a"), name).bot
    assert entered.name == f"{name}.1"
    assert api.submit(token, name, FIRST_LEGAL + "#").bot.name == entered.name
    practice = api.challenge(by=token, bot=name, opponent="greedy", hands=1).match
    assert practice.bots == [entered.name, "greedy"]
    assert {row.name for row in api.play(entered.name, "greedy").standings} == {*practice.bots}
    api.withdraw_bot(by=token, name=name)
    assert not api.list_bots().bots
    assert {entry.bot for entry in api.list_history().entries} == {name}


def test_a_name_taken_over_starts_afresh_and_renames_nothing_that_is_stored(api):
    first = api.submit(api.team("old"), "ace").bot
    api.play("ace", "random")
    token = api.team("new")
    assert isinstance(refusal_of(api.submit, token, "ace"), Forbidden)
    api.remove_team(name="old")
    second = api.submit(token, "ace")
    assert second.is_new and (second.bot.name, second.bot.version) == ("ace", first.version)
    assert "ace.1" in api.list_matches().matches[0].bots
    assert not api.list_matches(bot="ace").matches and not api.get_bot(name="ace").head_to_head
    assert isinstance(refusal_of(api.get_logs, by=token, match="1"), Forbidden)
    assert stored_names(api) == ["ace", "ace", "random"]

    api.remove_team(name="old", purge=True)
    assert stored_names(api) == ["", "ace", "random"]
    assert "removed.v1" in api.list_matches().matches[0].bots
    assert not any(row.faults for row in api.play("ace", "random").standings)


def test_the_grandmaster_keeps_its_clock_and_is_not_in_the_default_tournament(api):
    assert not any(row.faults for row in api.play("grandmaster", "random").standings)
    default = {row.name for row in api.play(hands=1).standings}
    assert default == BUILT_INS.keys() - {"grandmaster"}


def test_teams_that_send_one_file_name_at_once_are_both_entered(api):
    def send(token):
        return api.submit(token, "mybot", may_rename=True).bot.name

    with ThreadPoolExecutor() as pool:
        names = list(pool.map(send, [api.team(name) for name in ("red", "blue", "green")]))
    assert len(set(names)) == 3 and all(name.startswith("mybot") for name in names)


def test_a_file_for_practice_takes_no_name_from_the_organiser(api):
    api.play(api.by_path("baseline"), "random")
    file = zipped({"bot.py": FIRST_LEGAL + "# Mine"})
    played = api.challenge(
        by=api.team("red"), bot="baseline", opponent="random", hands=2, file=file
    )
    assert api.rated() == ["baseline", "random"] and played.match.bots[0] != "baseline"
