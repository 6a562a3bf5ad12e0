"""What a team can learn from its matches: its faults, and its costliest mistakes."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from sqlalchemy import Connection

from gwhist._internal.wire import FAULT_KINDS
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.match import Result
from gwhist_server.model.record import ONE_HAND_FAULTS
from gwhist_server.model.text import counted
from gwhist_server.referee.deals import deal
from gwhist_server.store import matches

_REVIEWED_HANDS, _ESTIMATED_HANDS = 100, 10
"""Of those that it lost: in stage two, and in stage one."""
_MISTAKES = 8
_TRACEBACK_CHARACTERS = 4_000


def fault_reports(
    db: Connection, version_id: int, played: Sequence[Result]
) -> list[pb.FaultReport]:
    reports: dict[str, pb.FaultReport] = {}
    for result in played:
        for fault in (f for f in result.faults if result.version_ids[f.side] == version_id):
            if fault.kind not in reports:
                reports[fault.kind] = pb.FaultReport(
                    fault=pb.Fault(kind=FAULT_KINDS.name(fault.kind), detail=fault.detail),
                    match=str(result.id),
                    traceback=_excerpt(matches.logs_of(db, result.id)[fault.side], fault.kind),
                )
            reports[fault.kind].fault.count += fault.count
            reports[fault.kind].fault.hands += fault.hands
    return sorted(reports.values(), key=lambda report: -report.fault.hands)


def _excerpt(log: str, kind: str) -> str:
    """A traceback follows the referee's line for its fault. A process that died printed its own."""
    found = re.search(rf"(?ms)^\[{kind}\] [^\n]*\n(.*?)(?=^\[\w+\] |\Z)", log)
    if found and (found[1] or kind in ONE_HAND_FAULTS):
        return found[1][-_TRACEBACK_CHARACTERS:]
    return re.split(r"(?m)^\[\w+\] ", log)[0][-_TRACEBACK_CHARACTERS:]


def lost_hands(
    db: Connection, version_id: int, played: Sequence[Result]
) -> list[tuple[int, int, pb.Hand]]:
    """The first that it played out and lost: each one's match, number and cards."""

    def every() -> Iterator[tuple[int, int, pb.Hand]]:
        for result in played:
            _, key, hands = matches.cards_of(db, result.id)
            for number, hand in enumerate(hands):
                if result.version_ids[hand.winner] != version_id and not hand.forfeit:
                    packed = pb.Hand(winner=hand.winner, plays=hand.plays)
                    packed.leader_hand, packed.dealer_hand, packed.stock = map(
                        bytes, deal(key, number)
                    )
                    yield result.id, number, packed

    return list(islice(every(), _REVIEWED_HANDS))


def costliest_mistakes(
    played: Sequence[pb.Match], lost: Sequence[tuple[int, int, pb.Hand]]
) -> list[pb.Mistake]:
    """Those of stage two, which are certain, come before the estimates of stage one."""
    # Late, as numpy is 22% of `gwhist matches`.
    from gwhist_server.analysis.review import review_document
    from gwhist_server.analysis.stage_one import doubtful_plays

    by_id, found = {int(match.id): match for match in played}, []
    for position, (match_id, number, hand) in enumerate(lost):
        match, side = by_id[match_id], 1 - hand.winner
        for play in (review_document(match, hand, number) or {})["mistakes"]:
            if play["side"] == side:
                cost = counted(play["tricks_lost"], "trick") + (
                    ", and the hand" if play["lost_the_hand"] else ""
                )
                text = f"{play['played']} in place of {' or '.join(play['better'])} cost {cost}"
                found.append(((play["lost_the_hand"], play["tricks_lost"]), match, play, text))
        for play in (
            doubtful_plays(match, hand, number, [side]) if position < _ESTIMATED_HANDS else ()
        ):
            text = f"{play['played']} looks worse than {play['preferred']}, by an estimate"
            found.append(((False, play["estimated_loss"]), match, play, text))
    found.sort(key=lambda mistake: mistake[0], reverse=True)
    return [
        pb.Mistake(
            match=match.id,
            hand=play["hand"],
            trick=play["trick"],
            play=play["play"],
            description=text,
        )
        for _, match, play, text in found[:_MISTAKES]
    ]
