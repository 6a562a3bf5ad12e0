"""Ways to cheat, and leaks, that must not work with nothing configured."""

import json

import pytest

from gwhist.v1 import arena_pb2 as pb
from support.arena import FIRST_LEGAL, refusal_of

TELLS = (
    FIRST_LEGAL
    + """
    def on_match_start(self, match):
        print("start", match.opponent)

    def on_match_end(self, result):
        print("end", result.opponent)
"""
)
RAISES = FIRST_LEGAL.replace("obs.legal[0]", "obs.legal[0] if obs.hand_number else {}['secret']")


def test_between_teams_a_bot_gets_a_new_label_each_match_and_the_name_at_its_end(api):
    api.submit(api.team("a"), "ant", TELLS)
    api.submit(api.team("b"), "wasp")
    api.play("ant", "wasp", "random", hands=1, cycles=2)
    matches = api.list_matches(bot="ant").matches
    told = [api.get_logs(match=m.id, bot="ant").logs[0].text.split()[1::2] for m in matches]
    labels = {start for start, end in told if end == "wasp"}
    assert len(labels) == 2 and "wasp" not in "".join(labels)
    assert told.count(["random", "random"]) == 2


def test_a_team_is_marked_on_the_bot_that_it_entered_last(api):
    token = api.team("a")
    for name in ("one", "two", "three", "two"):
        api.submit(token, name, FIRST_LEGAL)
    assert [bot.name for bot in api.list_bots().bots if bot.marked] == ["two"]
    standings = api.play(against=[{"name": "random"}]).standings
    api.submit(token, "one")
    (row,) = json.loads(api.get_marks(tournament="1", format=pb.MARKS_FORMAT_JSON).file)
    (marked,) = (row for row in standings if row.marked)
    assert (row["bot"], row["place"], row["team_place"]) == ("two", marked.place, 1)
    assert [row["score"], *row["score_interval"]] == pytest.approx(
        [marked.score, *marked.score_interval], abs=1e-4
    )


def test_only_its_team_and_staff_read_what_a_bot_raised(api):
    own, other = api.team("a"), api.team("b")
    api.submit(own, "ant", RAISES.replace("if obs.hand_number", "if obs.hand_number < 4"))
    api.submit(other, "wasp")
    practice = api.challenge(by=other, opponent="ant", hands=5).match
    assert practice.faults[0].kind and "secret" not in str(practice)
    for token in (None, own, other, ""):
        for answer in (api.list_matches(by=token), api.get_record(by=token, match="1")):
            assert ("secret" in str(answer)) == (token in (None, own))


def test_places_go_by_score_unless_points_are_asked_for(api):
    by_score = api.play("greedy", "random", "counter", hands=10)
    assert by_score.tournament.placed_by == pb.PLACED_BY_SCORE
    scores = [row.score for row in by_score.standings]
    assert scores == sorted(scores, reverse=True)
    for number, row in enumerate(by_score.crosstable):
        others = [share for n, share in enumerate(row.shares) if n != number]
        assert sum(others) / 2 == pytest.approx(scores[number], abs=1e-5)
    by_points = api.play("greedy", "random", place_by=pb.PLACED_BY_POINTS)
    assert by_points.tournament.placed_by == pb.PLACED_BY_POINTS
    for field, options in (
        ("place_by", {"knockout": True, "place_by": pb.PLACED_BY_SCORE}),
        ("opponents", {"knockout": True, "opponents": 2}),
        ("opponents", {"opponents": 1}),
    ):
        assert refusal_of(api.begin, **options).field == field


def test_a_tournament_says_how_long_it_will_take(api):
    whole, part = (api.start_tournament(cycles=100, **more) for more in ({}, {"opponents": 2}))
    assert (whole.tournament.matches_total, part.tournament.matches_total) == (1000, 500)
    assert 60 < part.expected_s < whole.expected_s < whole.longest_s
