"""All that the replay page says of one hand: both stages' reviews, and who was ahead."""

from typing import Any

from gwhist._internal.wire import RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.luck import chances_through
from gwhist_server.analysis.review import TRICKS_TO_WIN, review_document
from gwhist_server.analysis.stage_one import doubtful_plays
from gwhist_server.analysis.tricks import deal_of
from gwhist_server.model.record import seat_of

_STAGE_TRICKS = 13


def full_review(match: pb.Match, hand: pb.Hand, number: int) -> dict[str, Any] | None:
    """None for a hand that was forfeited."""
    if not (review := review_document(match, hand, number)):
        return None
    steps = chances_through(deal_of(hand, RULES.word(match.rules)), hand.plays)
    if seat_of(0, number):
        steps = [(1 - before, 1 - after) for before, after in steps]
    tricks = review["tricks_earned"][0]
    for trick in range(_STAGE_TRICKS, 2 * _STAGE_TRICKS + 1):  # From here on it is exact.
        for mistake in review["mistakes"]:
            if mistake["trick"] == trick:
                tricks += mistake["tricks_lost"] if mistake["side"] else -mistake["tricks_lost"]
        steps.append((float(tricks >= TRICKS_TO_WIN),) * 2)
    return review | {
        "stage_one": doubtful_plays(match, hand, number, [0, 1]),
        "chances": [[round(before, 3), round(after, 3)] for before, after in steps],
    }
