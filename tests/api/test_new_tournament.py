"""Requests for a tournament that make no sense."""

import pytest

from support.arena import refusal_of
from support.use_cases import UseCases

pytestmark = pytest.mark.xdist_group("new tournament")

BAD, ABSENT = "INVALID_ARGUMENT", "NOT_FOUND"


@pytest.fixture(scope="module")
def api(shared):
    api = UseCases(shared)
    api.play("greedy", "random", hidden=True)
    api.submit(api.team("a"), "mine")
    api.withdraw_bot(name="mine")
    return api


@pytest.mark.parametrize(
    ("fields", "status", "field"),
    [
        ({"knockout": True, "podium": 2}, BAD, ""),
        ({"max_matches": 9}, BAD, "max_matches"),
        ({"podium": 6}, BAD, "podium"),
        ({"podium": 1, "max_matches": 3}, BAD, "max_matches"),
        ({"knockout": True, "cycles": 2}, BAD, "cycles"),
        ({"cycles": 0}, BAD, "cycles"),
        ({"cycles": 100_000}, BAD, ""),
        ({"jobs": 0}, BAD, "jobs"),
        ({"top": 2}, BAD, "top"),
        ({"from_tournament": "9"}, ABSENT, ""),
        ({"from_tournament": "1"}, "FAILED_PRECONDITION", ""),
        ({"bots": [{"name": "greedy"}], "against": [{"name": "greedy"}]}, BAD, ""),
        ({"bots": [{"name": "greedy"}, {"name": "mine"}]}, ABSENT, ""),
        ({"as_of": "yesterday"}, BAD, "as_of"),
        ({"as_of": "2999-01-01T00:00"}, BAD, "as_of"),
        ({"as_of": "2001-01-01T00:00"}, ABSENT, ""),
        ({"name": "x" * 81}, BAD, "name"),
        ({"seed": "x" * 201}, BAD, "seed"),
        ({"format": {"hands": 0}}, BAD, "hands"),
    ],
)
def test_it_is_refused_with_the_field_at_fault(api, fields, status, field):
    refusal = refusal_of(api.start_tournament, **fields)
    assert (refusal.status, refusal.field) == (status, field)
    assert len(api.list_tournaments().tournaments) == 1
