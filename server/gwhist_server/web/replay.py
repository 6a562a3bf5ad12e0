"""What the replay page is given. The browser only moves cards about: the rules stay here."""

from typing import Any

from gwhist._cards import cards_of
from gwhist._internal.wire import FAULT_KINDS, RULES
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.tricks import deal_of
from gwhist_server.analysis.verify import verify
from gwhist_server.model.errors import ArenaError
from gwhist_server.rpc.documents import Document, record_document
from gwhist_server.web.links import HANDS_ON_A_PAGE


def verdict_on(record: pb.GetRecordResponse) -> Document:
    """For a whole record."""
    try:
        verify(record_document(record))
    except ArenaError as problem:
        return {"verified": False, "problem": str(problem)}
    return {"verified": True, "problem": ""}


def replay_values(
    record: pb.GetRecordResponse, hands: list[pb.Hand], first: int, reviews: dict[int, Any]
) -> dict[str, Any]:
    """`hands` are one page of the match, starting from hand number `first`."""
    rules = RULES.word(record.format.rules)
    return {
        "match": record.match,
        "record": record,
        "page_starts": range(0, sum(record.match.hands_won), HANDS_ON_A_PAGE),
        "replay": {
            "id": record.match.id,
            "bots": list(record.match.bots),
            "rules": rules,
            "first": first,
            "hands": [_hand(record.match, hand, n, rules) for n, hand in enumerate(hands, first)],
            "reviews": reviews,
        },
    }


def _hand(match: pb.Match, hand: pb.Hand, number: int, rules: str) -> Document:
    game, turns = deal_of(hand, rules), ["0"]
    for card in cards_of(hand.plays):
        game.play(card)
        turns.append(str(game.turn))
    piles = hand.leader_hand, hand.dealer_hand, hand.stock, hand.plays
    return {
        "dealer": hand.dealer,
        "winner": hand.winner,
        "forfeit": FAULT_KINDS.word(hand.forfeit),
        "reason": hand.reason or _reason_in(match, hand, number),
        "luck": round(hand.luck, 2) if hand.HasField("luck") else None,
        # The seat to move, before each play and after the last.
        "turns": "".join(turns),
        "piles": [" ".join(map(str, cards_of(pile))) for pile in piles],
    }


def _reason_in(match: pb.Match, hand: pb.Hand, number: int) -> str:
    """A fatal fault's. In an old record, also that of the first hand with each other kind."""
    for fault in match.faults:
        if (fault.kind, fault.bot) == (hand.forfeit, match.bots[1 - hand.winner]):
            is_its = fault.detail.startswith(f"hand {number}, ")
            return fault.detail if fault.count == 1 or is_its else ""
    return ""
