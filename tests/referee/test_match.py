import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gwhist import DECK
from gwhist.v1.game_pb2 import SEAT_DEALER
from gwhist.v1.referee_pb2 import (
    VERDICT_NO_RESULT,
    Answer,
    Failure,
    Hello,
    Leave,
    PlayRequest,
    Ready,
)
from support.wire import KEY, WireBot, answer, match_between


def kinds(record):
    return [(fault.side, fault.kind) for fault in record.faults]


def test_a_hundred_hands_take_52_round_trips_and_the_dealer_alternates():
    first, second = WireBot(), WireBot()
    record = match_between(first, second)
    assert len(record.hands) == 100 and not record.faults and len(first.batches) == 52
    assert record.rated_wins == record.hands_won
    turns = [turn for batch in first.batches for turn in batch.turns]
    assert len(turns) == 2600
    assert all((turn.seat == SEAT_DEALER) == (turn.hand_number % 2 == 0) for turn in turns)
    start, end = first.messages[1].match_start, first.messages[-1].match_end
    assert start.key_hash == hashlib.sha256(end.key).digest() and end.key == KEY
    ended = [hand for message in (*first.batches, end) for hand in message.finished]
    assert [hand.won for hand in ended] == [hand.winner == 0 for hand in record.hands]


@pytest.mark.parametrize("tables", [1, 3])
def test_tables_change_no_result(tables):
    bot = WireBot()
    record = match_between(bot, WireBot(), hands=7, tables=tables)
    assert record.hands == match_between(WireBot(), WireBot(), hands=7).hands
    assert max(len(batch.turns) for batch in bot.batches) == tables


@pytest.mark.parametrize("target", [1, 2, 9])
def test_first_to_deals_no_hand_too_many(target):
    bot = WireBot()
    record = match_between(bot, WireBot(), hands=None, first_to=target)
    assert max(record.hands_won) == target > min(record.hands_won)
    assert {turn.hand_number for b in bot.batches for turn in b.turns} == set(
        range(len(record.hands))
    )


def test_an_illegal_card_costs_one_hand():
    def cheat(batch):
        cards = (
            next(c for c in DECK if c not in t.hand) if t.hand_number == 3 else t.legal[0]
            for t in batch.turns
        )
        return [answer(batch, bytes(cards))]

    opponent = WireBot()
    record = match_between(WireBot(cheat), opponent, hands=6)
    assert [hand.forfeit for hand in record.hands] == [None] * 3 + ["illegal"] + [None] * 2
    assert "hand 3, trick 1" in record.faults[0].detail and "not in the" in record.faults[0].detail
    assert not opponent.messages[-1].match_end.faults


def test_a_failed_batch_costs_its_hands_in_full():
    def fail_once(batch):
        failure = Failure(summary="oops\x1b[2J", trace="line 7")
        failed = PlayRequest(answer=Answer(batch_id=batch.id, batch_failure=failure))
        return [failed if batch.id == 1 else answer(batch)]

    record = match_between(WireBot(fail_once), WireBot())
    assert (record.faults[0].hands, record.faults[0].detail) == (50, "oops\\x1b[2J")
    assert record.hands_won == record.rated_wins
    assert "line 7" in record.logs[0] and not record.logs[1]


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (lambda batch: [b"\xff\xff\xff"], "protocol"),
        (lambda batch: [answer(batch, b"")], "protocol"),
        (lambda batch: [answer(batch, b"\xee" * len(batch.turns))], "protocol"),
        (lambda batch: [answer(batch, batch_id=batch.id + 1)], "protocol"),
        (lambda batch: [answer(batch, batch_id=0)], "protocol"),
        (lambda batch: [PlayRequest(hello=Hello())], "protocol"),
        (lambda batch: [PlayRequest()] * 200, "protocol"),
        (lambda batch: [answer(batch, batch_id=1)], "timeout"),
        (lambda batch: [], "timeout"),
        (lambda batch: [None], "disconnect"),
    ],
)
def test_a_fatal_fault_costs_every_unfinished_hand(reply, kind):
    record = match_between(WireBot(reply), WireBot(), bank_s=1.5, move_ms=0, tables=10)
    assert kinds(record) == [(0, kind)]
    assert (record.hands_won, record.rated_wins, record.points) == ((0, 100), (0, 20), (0, 1))


def test_leaving_at_the_last_trick_keeps_no_hand():
    quitter = WireBot(lambda batch: [b"\xff" if batch.id == 52 else answer(batch)])
    assert match_between(quitter, WireBot()).rated_wins == (0, 20)


def test_a_fatal_fault_ends_first_to_at_the_target():
    record = match_between(
        WireBot(), WireBot(lambda b: [b"\xff"]), hands=None, first_to=30, tables=4
    )
    assert record.hands_won == (30, 0)


def test_a_stale_answer_is_never_applied():
    def echo_old(batch):
        stale = answer(batch, bytes(len(batch.turns)), batch_id=batch.id - 1)
        return [stale, answer(batch)] if batch.id > 1 else [answer(batch)]

    record = match_between(WireBot(echo_old), WireBot(), hands=4)
    assert not record.faults and record.hands == match_between(WireBot(), WireBot(), hands=4).hands


def test_two_faults_at_once_give_no_result():
    bots = [WireBot(lambda batch: [answer(batch, b"")]) for _ in range(2)]
    record = match_between(*bots)
    assert (record.outcome, record.points, record.rated_wins) == ("no_result", (0, 0), (0, 0))
    assert bots[0].messages[-1].match_end.verdict == VERDICT_NO_RESULT


NONSENSE = st.one_of(
    st.binary(max_size=12),
    st.builds(PlayRequest, ready=st.builds(Ready, key_hash=st.binary(max_size=2))),
    st.builds(PlayRequest, leave=st.builds(Leave)),
    st.builds(PlayRequest, hello=st.builds(Hello)),
    st.builds(
        PlayRequest,
        answer=st.builds(Answer, batch_id=st.integers(0, 5), cards=st.binary(max_size=3)),
    ),
)


@settings(max_examples=40)
@given(st.dictionaries(st.integers(1, 4), st.lists(NONSENSE, max_size=3)))
def test_nonsense_costs_only_its_sender(extras):
    rude = WireBot(lambda batch: [*extras.get(batch.id, []), answer(batch)])
    record = match_between(rude, WireBot(), hands=2)
    assert record.outcome == "played" and len(record.hands) == 2
    assert all(fault.side == 0 for fault in record.faults)
