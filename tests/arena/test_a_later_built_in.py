"""The grandmaster's name was free in the first release."""

from unittest import mock

from gwhist_bots import BUILT_INS
from support.arena import FIRST_LEGAL, QuickServer


def test_an_entrant_that_had_the_name_keeps_it(here):
    server = QuickServer(here)
    token = server.team("a")
    with mock.patch.dict(BUILT_INS):
        del BUILT_INS["grandmaster"]
        server.submit(token, "grandmaster")
    newer = server.submit(token, "grandmaster", {"bot.py": FIRST_LEGAL + "# newer"}).bot.version
    (match,) = server.finish(server.begin("grandmaster", "greedy"))
    assert newer in match.versions
    assert "before the built-in" in here.refused("submit", "grandmaster")


def test_otherwise_it_is_the_built_in_and_keeps_its_clock(here):
    match = here.json("tournament", "grandmaster", "random", "--hands", 4)["matches"][0]
    assert sum(match["hands_won"]) == 4 and not match["faults"]


def test_the_default_tournament_leaves_it_out(here):
    standings = here.json("tournament", "--hands", 1)["standings"]
    assert {row["name"] for row in standings} == BUILT_INS.keys() - {"grandmaster"}
