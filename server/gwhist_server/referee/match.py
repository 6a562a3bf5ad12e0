"""Plays one match between two links."""

import asyncio
from collections.abc import Awaitable, Callable

from gwhist import IllegalPlay
from gwhist._cards import BY_NUMBER
from gwhist.v1.referee_pb2 import Answer, Failure
from gwhist_server.model.format import Format
from gwhist_server.model.record import FaultKind, Outcome, Record, opponent_label, unplayed
from gwhist_server.referee.link import Forfeit
from gwhist_server.referee.player import Entry, Player
from gwhist_server.referee.tables import Table, Tables


async def play_match(
    entries: tuple[Entry, Entry],
    format: Format,
    key: bytes,
    round_lock: asyncio.Lock | None = None,
    launch: Callable[[], Awaitable[None]] | None = None,
    is_anonymous: bool = False,
) -> Record:
    """The first entry deals the first hand. If this is cancelled, both bots are told so.

    Matches on one event loop share `round_lock`, so that other work on the loop waits for one
    round at most. `launch` is called once the bots that are connected already are ready.
    In an anonymous match, bots learn their opponent's name only at its end.
    """
    names, label = [entry.name for entry in entries], opponent_label(key)
    players = Player(entries[0], 0, format), Player(entries[1], 1, format)

    async def start(*, launched_later: bool) -> None:
        sides = [side for side in (0, 1) if entries[side].is_launched_later == launched_later]
        starts = (
            players[side].start(key, label if is_anonymous else names[1 - side]) for side in sides
        )
        for problem in await asyncio.gather(*starts, return_exceptions=True):
            if problem:
                raise problem

    record = None
    try:
        await start(launched_later=False)
        if launch and not any(player.faults for player in players):
            await launch()
            await start(launched_later=True)
        if no_shows := [fault for player in players for fault in player.faults.values()]:
            record = unplayed(format, no_shows, key)
        else:
            record = await _play_hands(players, format, key, round_lock)
        record.logs = players[0].log, players[1].log
        record.timings = players[0].timing, players[1].timing
        return record
    finally:
        for player in players:
            player.end(record, names[1 - player.side])


async def _play_hands(
    players: tuple[Player, Player], format: Format, key: bytes, round_lock: asyncio.Lock | None
) -> Record:
    tables = Tables(format, key)
    out: list[tuple[Player, Forfeit]] = []
    while not out and any(waiting := tables.next_round()):
        # Both answers are in before either is applied, so nothing depends on who was quicker.
        asked = [(player, own) for player, own in zip(players, waiting, strict=True) if own]
        asks = [player.ask(own) for player, own in asked]
        # With one table only one bot is asked, and starting a task would be much of the round.
        replies = await asyncio.gather(*asks) if len(asks) > 1 else [await asks[0]]
        if round_lock:
            async with round_lock:
                await asyncio.sleep(0)
        answers = list(zip(asked, replies, strict=True))
        out = [(player, reply) for (player, _), reply in answers if isinstance(reply, Forfeit)]
        for (player, own), reply in answers:
            # Or a bot could leave at the last trick, and keep the hands that it was about to win.
            if not out and isinstance(reply, Answer):
                _apply(reply, player, own, tables)
        for player, forfeit in out:
            await player.read_meter()  # For a timeout's detail.
            lost = tables.forfeit_the_rest(player.side, forfeit.kind) if len(out) == 1 else 0
            player.blame(forfeit.kind, forfeit.detail, hands=lost)
        for table, hand in tables.take_just_closed():
            for player in players:
                player.hand_ended(table, hand)
    for player in players:
        await player.read_meter()
    faults = [fault for player in players for fault in player.faults.values()]
    if len(out) == 2:
        return Record(format, Outcome.NO_RESULT, key, tables.hands(), faults)
    rated_wins = tables.rated_wins[0], tables.rated_wins[1]
    return Record(format, Outcome.PLAYED, key, tables.hands(), faults, rated_wins)


def _apply(answer: Answer, player: Player, asked: list[Table], tables: Tables) -> None:
    if answer.HasField("batch_failure"):
        failure = answer.batch_failure
        tables.forfeit(asked, player.side, FaultKind.ERROR, _reason(failure))
        player.blame(FaultKind.ERROR, _reason(failure), hands=len(asked), trace=failure.trace)
        return
    for index, number in enumerate(answer.cards):
        table = asked[index]
        if number:
            try:
                tables.play(table, BY_NUMBER[number])
                continue
            except IllegalPlay as objection:
                kind, reason, trace = FaultKind.ILLEGAL, str(objection), ""
        else:
            failure = answer.failures[index]
            kind = FaultKind.ILLEGAL if failure.not_a_card else FaultKind.ERROR
            reason, trace = _reason(failure), failure.trace
        where = f"hand {table.number}, trick {len(table.game.plays) // 2 + 1}"
        tables.forfeit([table], player.side, kind, reason)
        player.blame(kind, f"{where}: {reason}", hands=1, trace=trace)


def _reason(failure: Failure) -> str:
    return failure.summary or "it gave up without a reason"
